"""For each language, a text, and code that matches it on the lines that end in a mark.

The other lines have the text in comments and strings, or come close to it.
"""

MARK = "HERE"

SAMPLES = {
    "a.py": (
        "requests.get(..., verify=False, ...)",
        '''\
def fetch(url):
    """Never call requests.get(url, verify=False)."""
    # requests.get(url, verify=False)
    note = 'requests.get(url, verify=False)'
    requests.get(url, verify=False)  # HERE
    requests.get(url, verify=True)
    requests.get(wrap(url, verify=False))
    my_requests.get(url, verify=False)
    requests.get(url, verify=False or strict)
    return f"{requests.get(verify=False, url=url)}"  # HERE
''',
    ),
    "a.js": (
        "console.log(...)",
        """\
// console.log(1)
const quote = /console.log(["'])/;
const text = `console.log(2) ${name}`;
const page = <p>It's console.log(3)</p>;
console.log('a', () => { stop(); }); // HERE
console.logger(4);
const value = `${console.log(5)}`; // HERE
""",
    ),
    "a.ts": (
        "== null",
        """\
/* a == null */
function check(a: string | null): boolean {
  if (a === null) return 'a == null' > a;
  if (a !== null) return true;
  return a == null; // HERE
}
""",
    ),
    "a.go": (
        "fmt.Println(...)",
        """\
package main

// fmt.Println("a")
func main() {
	usage := `fmt.Println("b")`
	fmt.Println(usage, f(1)) // HERE
	fmt.Printf("fmt.Println(%s)", usage)
	defer func() { fmt.Println() }() // HERE
}
""",
    ),
    "a.rs": (
        ".unwrap()",
        """\
/// Calls x.unwrap()
fn first<'a>(items: &'a [&'a str]) -> Option<&'a str> {
    /* outer /* x.unwrap() */ x.unwrap() */
    let text = r#"say "x.unwrap()" now"#;
    let one = items.get(0)?.parse().unwrap(); // HERE
    println!("{}", one.unwrap()); // HERE
    items.get(1).unwrap_or(&text)
}
""",
    ),
    "A.java": (
        "catch (...) {}",
        '''\
class A {
  /** catch (Exception e) {} */
  void run() {
    String text = """
        catch (Exception e) {}
        """;
    try { go(); } catch (IOException e) { log(e); }
    try { go(); } catch (Exception e) { /* nothing */ } // HERE
  }
}
''',
    ),
    "a.c": (
        "strcpy(...)",
        """\
#include <string.h>
/* strcpy(a, b) */
#define COPY(a, b) strcpy(a, b) // HERE
#define NOTE "strcpy(a, b)"
void copy(char *a, char *b) {
    puts("strcpy(a, b)");
    strncpy(a, b, '"');
    strcpy(a, b); // HERE
}
""",
    ),
    "a.cpp": (
        "using namespace std;",
        """\
// using namespace std;
const char *text = R"x(using namespace std; )" )x";
using namespace stdx;
using namespace std; // HERE
""",
    ),
    "A.cs": (
        "Thread.Sleep(...)",
        """\
class A {
  // Thread.Sleep(1);
  void Run() {
    var a = @"Thread.Sleep(2) \\";
    var b = $"Thread.Sleep(3) {a}";
    Thread.Sleep(4); // HERE
  }
}
""",
    ),
    "a.rb": (
        "puts(...)",
        """\
# puts(1)
def run(name)
  text = <<~TEXT
    puts(2)
  TEXT
  words = %w[puts(3)]
  log('puts(4)')
  puts "hello #{name}" # HERE
  puts(name) # HERE
end
""",
    ),
    "a.yml": (
        "privileged: true",
        """\
# privileged: true
description: "privileged: true"
notes: |
  privileged: true
a:
  privileged: false
  not-privileged: true
b:
  privileged: true # HERE
c: {name: x, "privileged": true} # HERE
""",
    ),
    "a.sql": (
        "SELECT * FROM",
        """\
-- SELECT * FROM a;
/* SELECT * FROM b; */
INSERT INTO notes VALUES ('it''s SELECT * FROM c');
SELECT count(*) FROM d;
select * from e; -- HERE
""",
    ),
    "a.sh": (
        "curl ... | sh",
        """\
# curl x | sh
echo "curl x | sh" 'curl y | sh' ${#list}
cat <<EOF
it's curl x | sh
EOF
curl x -o file
cat file | sh
curl x || sh fallback
curl -fsSL "$URL" | sh # HERE
version="$(curl y | sh)" # HERE
""",
    ),
}


def marked_lines(code):
    return [number for number, line in enumerate(code.split("\n"), 1) if line.endswith(MARK)]
