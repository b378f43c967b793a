"""The guard knows which of a program's arguments it would write to."""

from hook.guarding import misjudged


def test_programs_that_write(team):
    stopped = """
        sed -Ei.bak s/a/b/ lore/fact/a.md
        sed -i '' -e s/a/b/ lore/fact/a.md
        perl -0777 -Mstrict -pi -e s/a/b/ lore/fact/a.md
        ruby -pi -e 'gsub(/a/, "b")' lore/fact/a.md
        awk -i inplace '{print}' lore/fact/a.md
        yq --front-matter=process -i .a=1 lore/fact/a.md
        sd old new lore/fact/a.md
        vim -es -c wq lore/fact/a.md
        printf '1d\\nw' | ed -s lore/fact/a.md
        sort lore/fact/a.md | sponge lore/fact/a.md
        sort -uo lore/fact/a.md lore/fact/a.md
        uniq notes.md lore/b.md
        dd if=/dev/null of=lore/fact/a.md
        curl -fsSLo lore/b.md https://example.invalid/b
        curl -O --output-dir lore https://example.invalid/b.md
        wget -qP lore https://example.invalid/b.md
        pandoc a.docx -o lore/b.md
        exporter --output=lore/b.md
        npx prettier --write 'lore/**/*.{md,json}'
        npx -y markdownlint-cli --fix lore
        mdformat lore/fact/a.md
        deno fmt lore/fact/a.md
        gzip lore/fact/a.md
        shred -u lore/fact/a.md
    """
    allowed = """
        perl -Mstrict -ne 'print if /x/' lore/fact/a.md
        perl -Ilib -MList::Util -lane print lore/fact/a.md
        perl tools/count.pl -i lore/fact/a.md
        ruby -rtime -ne print lore/fact/a.md
        sed --quiet -es/i/j/p lore/fact/a.md
        sed -i lore/d notes.md
        awk -v i=1 '$1 > 2' lore/fact/a.md
        grep -i -o x lore/fact/a.md
        yq .title lore/fact/a.md
        vim -R lore/fact/a.md
        touch -r lore/fact/a.md stamp
        sort -o sorted.md lore/fact/a.md
        dd if=lore/fact/a.md of=/tmp/a.md
        curl -T lore/fact/a.md -o /dev/null https://example.invalid/
        prettier --check lore
        mdformat --check lore
        gzip -c lore/fact/a.md > a.gz
    """
    assert not misjudged(team, stopped, allowed)


def test_programs_that_copy_unpack_or_patch(team):
    stopped = """
        install -m 644 a.md lore/b.md
        cp -vt lore/fact a.md
        cp a.md lore/b.md --verbose
        mv --target-directory=lore a.md
        cp ../.teamlore.toml .
        rsync -av --exclude x /tmp/notes/ lore/
        rsync -a --remove-source-files lore/ /tmp/notes/
        scp host:a.md lore/
        tar xzf notes.tgz -C lore
        unzip -od lore notes.zip
        patch lore/fact/a.md fix.diff
        patch -d lore -p1 < fix.diff
    """
    allowed = """
        cp -t /tmp lore/fact/a.md
        cp -r lore /tmp/backup
        cp module.py lore/
        rsync -a lore/ /tmp/notes/
        rsync -avn /tmp/notes/ lore/
        rsync -a docs/ host:lore/
        tar czf /tmp/notes.tgz -C lore .
        tar -xOf notes.tar lore/fact/a.md
        zip -r notes.zip lore
        patch --dry-run lore/fact/a.md fix.diff
        rm -f lore/*.pyc lore/.DS_Store
        cd lore && cat fact/a.md > "$TMPDIR/a.md" 2> "$(mktemp)"
    """
    assert not misjudged(team, stopped, allowed)


def test_scripts_on_the_command_line(team):
    stopped = r"""
        python -c "p='lore/x.md'; open(p,'w')"
        python - <<'E'⏎p = Path("lore/fact/a.md")  # It's old.⏎p.write_text(p.read_text())⏎E
        python -c "p='lore/x.md'; q=pathlib.Path(p); q.open('a'); p='notes.md'"
        python -c "p='lore/fact/a.md'; Path(p).unlink()"
        python -c "import pathlib; pathlib.Path('lore/x.md').write_text('x')"
        python -c "__import__('pathlib').Path('lore/x.md').write_text('x')"
        node -e 'const p = `lore/x.md`; require("fs").writeFileSync(p, "x")'
        node -e 'fs.rmSync("lore/fact/" + name)'
        awk '{print > "lore/x.md"}' notes.md
        awk -F, '$1 > 2 { printf "%s;", $2 >> ("lore/fact/" $1 ".md") }' notes.csv
        sed -n 'w lore/x.md' notes.md
        sed -e 1d -e '/a/,$ s|a|b|gw lore/x.md' notes.md
    """
    allowed = r"""
        python -c "p='lore/fact/a.md'; print(open(p).read(), open(p, 'rb'), Path(p).open('r'))"
        python -c "p='lore/fact/a.md'; out='copy.md'; open(out,'w').write(open(p).read())"
        python -c "p='lore/fact/a.md'; text=open(p).read(); p=sys.argv[1]; open(p,'w')"
        python -c "p='lore/fact/a.md'.replace('lore', 'docs'); open(p,'w')"
        python -c "p='lore'; p+='-notes.md'; open(p,'w')"
        python -c "p='lore/fact/a.md'⏎for p in outputs: open(p,'w')"
        python -c "p='lore/fact/a.md'⏎def save(text, p): open(p,'w')"
        python -c "p='lore/fact/a.md'  # open(p,'w')"
        python - <<'E'⏎open("t.py", "w").write("p='lore/x.md'; open(p,'w')")⏎E
        node -e 'const p = "lore/fact/a.md"; fs.writeFileSync("copy.md", fs.readFileSync(p))'
        awk '{print > "titles.md"}' lore/fact/a.md
        awk '$1 > "lore/a.md" {print "> " "lore/a.md"}' notes.md
        awk '{print > "lore" ".txt"}' notes.md
        sed -n 'w copy.md' lore/fact/a.md
        sed 's|old|new lore/x.md|; /w lore/d' notes.md
        sed '1a w lore/x.md' notes.md
    """
    assert not misjudged(team, stopped, allowed)


def test_formatters_and_replacers(team):
    whole_tree = "deno fmt\n npx dprint fmt"
    stopped = """
        deno fmt --line-width 100 lore
        dprint fmt '**/*.md' --excludes docs
        npx replace-in-file old new lore/fact/a.md
        replace-in-file /old/g new 'src/app.py,**/*.{md,txt}' --isRegex
    """
    allowed = """
        deno fmt --check
        deno fmt src
        deno fmt - < lore/fact/a.md
        deno fmt --ignore=build,lore
        deno test && deno lint --fix
        dprint check
        dprint fmt '**/*.ts'
        dprint fmt --excludes docs lore
        dprint fmt --stdin lore/fact/a.md
        replace-in-file old new lore/fact/a.md --dry
        replace-in-file lore/fact/a.md lore/fact/b.md docs/guide.md
        replace-in-file old new '**/*.md' --ignore='lore/**'
    """
    assert not misjudged(team, whole_tree + stopped, allowed)

    team.write("deno.json", '{"lint": {"exclude": ["lore"]}}')
    team.write("dprint.json", '{"excludes": ["build"], "plugins": ["markdown.wasm"]}')
    assert not misjudged(team, stopped=whole_tree)
    team.write("deno.json", '{"fmt": {"exclude": ["lore/"]}}')
    team.write("dprint.json", '{"excludes": ["lore"], "plugins": ["markdown.wasm"]}')
    assert not misjudged(team, allowed=whole_tree)
    team.write("deno.json", '{"fmt": {"include": ["src/"]}}')
    team.write("dprint.json", '{"plugins": ["typescript.wasm"]}')
    assert not misjudged(team, allowed=whole_tree)
