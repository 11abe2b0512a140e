"""`asv run`. Its script maps each benchmark to a time in ms, or to one for each parameter."""
import re

from imitation import parser_of, start

script = start()
parser = parser_of("--python -E", "--quick", repeated="--bench -b")
parser.add_argument("command", choices=["run"])
given = parser.parse_args()


def is_picked(name):
    return any(re.search(pattern, name) for pattern in given.bench + given.b or [""])


def log(message):
    print(f"[50.00%] \u00b7\u00b7\u00b7 {message}")


environment = "existing-py_usr_bin_python3" if given.python or given.E else "virtualenv-py3.11"
print(f"[ 0.00%] \u00b7\u00b7 Benchmarking {environment}")
for name, time in script.items():
    if not isinstance(time, dict):
        if is_picked(name):
            log(f"{name}    {time:.2f}ms")
        continue
    rows = [f"{value:>8} {f'{each:.2f}ms' if is_picked(f'{name}({value!r})') else 'n/a':>8}"
            for value, each in time.items()]
    if any(row.endswith("ms") for row in rows):
        rule = "======== ========"
        log(f"{name}    ok")
        log(f"\n{'':13}".join([rule, " param1          ", rule.replace("=", "-"), *rows, rule]))
