"""`go test`. Its script lists the packages, each of whose binaries is run once and then removed."""
import os
import shlex
import shutil
import subprocess
import sys

from imitation import parser_of, start

packages, words = start(), sys.argv[1:]
words.remove("test")
if words[0] == "-C" or words[0].startswith("-C="):
    os.chdir(words.pop(0)[len("-C="):] or words.pop(0))
if any(word.startswith("-C") for word in words):
    sys.exit("-C flag must be first flag on command line")
parser = parser_of("-exec -bench -benchtime -count")
parser.add_argument("packages")
given = vars(parser.parse_args(words))
passed = [f"-test.{key}={given[key]}" for key in ("bench", "benchtime", "count") if given[key]]
for package in packages:
    binary = shutil.copy(f"{package}/test", f"{package}/built.test")
    subprocess.run([*shlex.split(given["exec"] or ""), os.path.abspath(binary), *passed],
                   cwd=package, check=True, env=os.environ | {"PWD": os.path.abspath(package)})
    os.remove(binary)
