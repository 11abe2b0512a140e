"""No encoding is guessed, and text that is not read gets a message that says why."""
import pytest

from scratch import ROOT

GO = (ROOT / "tests/fixtures/harnesses/go.txt").read_bytes()


def test_a_stray_byte_in_a_log_loses_no_result(folder):
    clean = folder.gate("import", folder.write("clean", GO))
    noisy = folder.gate("import", folder.write("noisy", b"start\nread \xff\xe9 bytes\n" + GO))
    assert noisy.stdout.count('"time"') == clean.stdout.count('"time"') > 0
    assert "line 2 is not valid UTF-8" in noisy.stderr and "iconv" in noisy.stderr


def test_results_in_latin_1_are_explained(folder):
    text = "sort  time:   [1.0 \u00b5s 1.1 \u00b5s 1.2 \u00b5s]\n"
    folder.gate("import", folder.write("in", text.encode()))
    errors = folder.gate("import", folder.write("in", text.encode("latin-1")), code=2).stderr
    assert "line 1 is not valid UTF-8" in errors and "iconv" in errors


@pytest.mark.parametrize("command", ["import", "run", "merge"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_its_mark(folder, command, encoding):
    path = folder.write("in.yaml", "{}\n".encode(encoding))
    errors = folder.gate(command, path, code=2).stderr
    assert "in.yaml" in errors and "without a byte-order mark; save it as UTF-8" in errors
