r"""Commands of Windows' shells, one a line, where `⏎` stands for a line break.

tests/powershell runs each of `WRITING` and `HARMLESS` for real, in the `team` repository.
"""

WRITING = r"""
Set-Content lore\fact\a.md new
set-content -Value new -Path .\lore\fact\a.md
Set-Content -LiteralPath 'lore\fact\a.md' -Value 'it''s' -Encoding utf8
Set-Content -Path:lore\fact\a.md -Val new
Set-Content -Force "$PWD\lore\fact\a.md" new -NoNewline
Set-Content docs\guide.md, lore\fact\a.md new
Set-Content `⏎  -Path lore\fact\a.md `⏎  -Value new
Set-Content .teamlore.toml 'review = "off"'
Add-Content lore\fact\a.md more
Clear-Content lore\fact\a.md
'new' | Out-File lore\fact\a.md
'new' | Out-File -Encoding utf8 -Append -FilePath "lore\fact\a.md"
'new' |⏎  Out-File lore\fact\a.md
'new' | Tee-Object lore\fact\b.md
'new' > lore\fact\a.md
echo new >> .\lore\fact\a.md
Write-Output new *> lore\fact\a.md
@'⏎It's "new"⏎'@ | Set-Content lore\fact\b.md
(Get-Content lore\fact\a.md) -replace 'worker', 'job' | Set-Content lore\fact\a.md
New-Item lore\fact\b.md -ItemType File -Value new
New-Item -Path lore\fact -Name b.md
$null = ni lore\fact\b.md
Remove-Item lore\fact\a.md
Remove-Item -ErrorAction SilentlyContinue -Recurse -Force lore
Remove-Item lore\fact\a.md -WhatIf:$false
Remove-Item lore\fact\a.md -Confirm:$false
Remove-Item * -Recurse -Include *.md
ri -r -fo .\lore\
del lore\fact\*.md
erase lore\fact\a.md
rd lore -Recurse
Move-Item lore\fact\a.md docs\a.md
Move-Item -Destination lore\fact\b.md -Path docs\guide.md
move docs\guide.md lore\fact
Copy-Item docs\guide.md lore\fact\b.md
Copy-Item -Dest lore\fact docs\guide.md
copy ..\records\* . -Recurse -Force
Rename-Item lore\fact\a.md b.md
ren lore old
Expand-Archive ..\records.zip -DestinationPath . -Force
cd lore\fact; Remove-Item a.md
Push-Location lore; Set-Content fact\a.md new; Pop-Location
$p = 'lore\fact\a.md'; Set-Content $P new
$files = 'docs\guide.md', 'lore\fact\a.md'; Clear-Content -Path $files
Remove-Item @('docs\guide.md', 'lore\fact\a.md')
Set-Content (Join-Path lore fact\a.md) new
Set-Content -Path (Resolve-Path lore\fact\a.md).Path -Value new
if (Test-Path lore\fact\a.md) { Remove-Item lore\fact\a.md } else { 'none' }
try {⏎  Remove-Item lore\fact\a.md⏎} catch {}
Get-ChildItem lore\fact | Remove-Item
Get-ChildItem -Recurse -Filter *.md | Remove-Item
gci -Recurse *.md | Remove-Item
gci . -Recurse -File | % { Set-Content $_.FullName new }
gci lore -Recurse -File | Where-Object { $_.Name -like 'a*' } | Remove-Item
foreach ($f in Get-ChildItem lore\fact) { Remove-Item $f.FullName }
Get-Item lore\fact\a.md | Move-Item -Destination docs
[IO.File]::WriteAllText("$PWD/lore/fact/a.md", 'new')
[System.IO.File]::Delete((Join-Path $PWD 'lore\fact\a.md'))
Invoke-Expression 'Remove-Item lore\fact\a.md'
& { Remove-Item lore\fact\a.md }
& 'Remove-Item' lore\fact\a.md
<# tidy #> Remove-Item lore\fact\a.md # now
pwsh -NoProfile -ExecutionPolicy Bypass -Command "Remove-Item lore\fact\a.md"
pwsh -NoProfile -c { Remove-Item lore\fact\a.md }
pwsh -NoProfile -EncodedCommand ZABlAGwAIABsAG8AcgBlAFwAZgBhAGMAdABcAGEALgBtAGQA
"""

HARMLESS = r"""
Get-Content lore\fact\a.md
gc -Raw -LiteralPath .\lore\fact\a.md | Out-File copy.txt
type lore\fact\a.md > copy.txt
Get-Content lore\fact\a.md -TotalCount 3 2>$null
Select-String -Path lore\fact\*.md -Pattern 'Remove-Item'
Get-ChildItem lore -Recurse | Select-Object FullName
gci lore -Recurse -File | % { Get-Content $_.FullName }
gci lore -Recurse -File | Copy-Item -Destination docs
Test-Path lore\fact\a.md
Copy-Item lore\fact\a.md docs\a.md
Copy-Item -Destination docs\a.md -Path lore\fact\a.md
Copy-Item lore ..\backup -Recurse
copy ..\code\* . -Recurse -Force
Expand-Archive ..\code.zip -DestinationPath . -Force
Set-Content docs\guide.md lore\fact\a.md
Set-Content -Value lore\fact\a.md -Path list.txt
Add-Content notes.txt (Get-Content lore\fact\a.md)
New-Item notes.txt -Value lore\fact\a.md
New-Item -ItemType Directory -Force lore\decision
Remove-Item lore\fact\a.md -WhatIf
Remove-Item src -Recurse
Remove-Item * -Recurse -Include *.py
Get-ChildItem -Recurse -Filter *.py | Remove-Item
Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse
Get-ChildItem -Exclude lore, .git | Remove-Item -Recurse
Get-ChildItem -File | Remove-Item
gci -Recurse | ? { $_.Extension -eq '.py' } | Remove-Item
cd lore; Get-Content fact\a.md > $null 2>&1
cd lore; $env:X = 1; Remove-Item Env:\X
Push-Location lore; Pop-Location; Set-Content a.md new
Write-Output 'Remove-Item lore\fact\a.md'
"Say `"; Remove-Item lore\fact\a.md"
@'⏎Remove-Item lore\fact\a.md⏎'@ | Set-Content script.txt
# Remove-Item lore\fact\a.md
[IO.File]::ReadAllText("$PWD/lore/fact/a.md")
[IO.File]::WriteAllText("$PWD/list.txt", 'lore\fact\a.md')
pwsh -NoProfile -Command "Get-Content lore\fact\a.md"
"""


def lines(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]
