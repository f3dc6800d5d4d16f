import gzip
import os
import pty
import subprocess

import pytest
import typer

import cdsift
from cdsift.cli.main import COMMANDS, TOOLS, load


@pytest.mark.parametrize("command", [*TOOLS, "cdsift", *(f"cdsift {name}" for name in COMMANDS)])
def test_help_version_and_usage(shell, command):
    assert "Example:\n    " in shell(command, "--help")
    assert shell(command, "--version") == f"cdsift {cdsift.__version__}\n"
    shell.fails(command, "--no-such-option", code=2)


def test_outputs_may_exist_be_links_or_be_compressed(shell, yeast):
    expected = (yeast / "profiles.tsv").read_bytes()
    shell.write("target.dat", "")
    (shell.folder / "link.dat").symlink_to("target.dat")
    for name in ("link.dat", "new/folder/out.tsv.gz"):
        shell("profile-eami --profile eami --max-lag 6 -o", name, yeast / "fragments.fa")
    assert (shell.folder / "target.dat").read_bytes() == expected
    assert gzip.decompress((shell.folder / "new/folder/out.tsv.gz").read_bytes()) == expected


def test_a_bad_command_line_is_reported_cause_first(shell):
    message = shell.fails("coding-score in.fa -o out --threads 0", code=2)
    assert message.startswith("coding-score: error: Invalid value for '--threads'")


def decimal_options():
    for name in COMMANDS:
        for option in typer.main.get_command(load(name)).params:
            if "float" in option.type.name:
                yield name, option.opts[-1]


@pytest.mark.parametrize("value", ["nan", "inf"])
@pytest.mark.parametrize(("name", "flag"), list(decimal_options()))
def test_a_number_must_be_finite(shell, name, flag, value):
    message = shell.fails(f"cdsift {name} in", flag, value, "-o", "out", code=2)
    assert flag in message
    assert value in message


def test_text_options_must_be_utf_8(shell):
    name = os.fsdecode("é".encode("latin-1"))
    assert "--name is not UTF-8" in shell.fails("svm-train in -o out --name", name, code=2)


def test_a_missing_file_is_named(shell):
    assert "No such file or directory (absent.fa)" in shell.fails("profile-eami absent.fa -o out.tsv")


def test_a_closed_pipe_is_a_quiet_exit(yeast):
    command = ["profile-eami", yeast / "fragments.fa", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_terminal_gets_a_progress_bar(shell, yeast):
    ours, theirs = pty.openpty()
    command = ["profile-eami", yeast / "fragments.fa", "-o", "out.tsv"]
    subprocess.run(command, stderr=theirs, cwd=shell.folder, env={**os.environ, "TERM": "xterm"}, check=True)
    shown = os.read(ours, 100_000)
    assert b"fragments.fa" in shown
    assert b"1,600 sequences" in shown
