"""How often a check names the slowed function first, when that is not the hottest one."""
import os
import statistics
import tempfile
import time

from languages import LANGUAGES, write_program
from scratch import Project, by_name

TRIALS = int(os.environ.get("TRIALS", 10))
CHANGES = {"verify": {"verifies": 2}, "store": {"nap": 4}}


def names_first(project, function):
    result = by_name(project.json("check", "--all", code=None))["work"]
    functions = result.get("profile", {}).get("functions")
    if functions and functions[0]["name"].endswith(function):
        return True
    print(" ", result["verdict"], result.get("profile", {}).get("note"), functions)
    return False


def main():
    print(f"as user {os.getuid()}")
    for language in os.environ.get("LANGUAGES", " ".join(LANGUAGES)).split():
        with tempfile.TemporaryDirectory() as folder:
            project = Project(f"{folder}/project").init()
            write_program(project, language)
            project.commit()
            for function, change in CHANGES.items():
                write_program(project, language, **change)
                right, seconds = 0, []
                for _ in range(TRIALS):
                    started = time.monotonic()
                    right += names_first(project, function)
                    seconds.append(time.monotonic() - started)
                print(f"{language}, {change}: {function} named first in {right} of {TRIALS} "
                      f"checks, of {statistics.median(seconds):.1f} s each", flush=True)


if __name__ == "__main__":
    main()
