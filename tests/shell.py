import subprocess


class Shell:
    """Runs the installed executables in one folder. A command's first argument is split at spaces."""

    def __init__(self, folder):
        self.folder = folder

    def call(self, *command, **options):
        words = command[0].split() + [str(word) for word in command[1:]]
        return subprocess.run(words, cwd=self.folder, capture_output=True, **options)

    def __call__(self, *command, **options):
        """Returns standard output, and keeps the summary line."""
        finished = self.call(*command, **options)
        assert finished.returncode == 0, finished.stderr.decode()
        self.summary = finished.stderr.decode()
        assert self.summary.count("\n") <= 1, self.summary
        return finished.stdout.decode()

    def fails(self, *command, code=1, **options):
        """Returns the message, which must be one line, with no file left behind."""
        before = set(self.folder.rglob("*"))
        finished = self.call(*command, **options)
        message = finished.stderr.decode()
        assert finished.returncode == code, message
        assert "Traceback" not in message, message
        assert code == 2 or message.count("\n") == 1, message
        assert not [path for path in set(self.folder.rglob("*")) - before if path.is_file()]
        return message

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")
