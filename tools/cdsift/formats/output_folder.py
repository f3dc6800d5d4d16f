"""An output folder, which may hold the user's own files or an earlier run's.

A hidden manifest lists what a run wrote, with checksums. A file is cdsift's only while it matches its entry.
The next run replaces or deletes those files, and touches no other.
"""

import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from cdsift.core.errors import UsageError, with_place
from cdsift.formats import first_release_folders
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs, require_folder

Contents = Literal["report", "chunks", "demo"]
"""What a run writes. It supersedes an earlier run of the same contents; the others can share its folder."""

_FOUND_WITHOUT_MANIFEST = {
    "report": first_release_folders.report_files,
    "demo": first_release_folders.demo_files,
}


def _checksum(path: Path) -> str:
    # A CRC tells an edited file from ours, and keeps up with the disk on gigabytes of chunks.
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return f"{path.stat().st_size} bytes, CRC-32 {crc:08x}"


class OutputFolder(Outputs):
    """Outputs that all lie in one folder, and take the place of an earlier run's.

        with OutputFolder(folder, "report", inputs, expected=["report.html"]) as outputs:
            outputs.write(folder / "report.html", slow_work())

    UsageError is raised, and nothing changes, if an output would replace a file of the user's.
    """

    def __init__(
        self,
        folder: Path,
        contents: Contents,
        inputs: Iterable[PathLike | None] = (),
        expected: Iterable[str] = (),
    ) -> None:
        """`expected` has names or glob patterns that the run is sure to write, so that a clash shows at once."""
        require_folder(folder)
        super().__init__(inputs)
        self._folder = folder.resolve()
        self._manifest = self._folder / f".cdsift-{contents}.json"
        if self._manifest.exists():
            self._earlier = self._read_manifest()
        else:
            found = _FOUND_WITHOUT_MANIFEST.get(contents, lambda folder: [])(self._folder)
            self._earlier = {path: _checksum(path) for path in found}
        for pattern in expected:
            for path in sorted(self._folder.glob(pattern)):
                self._require_replaceable(path.resolve())

    def _read_manifest(self) -> dict[Path, str]:
        try:
            entries = json.loads(self._manifest.read_bytes())["files"].items()
        except (ValueError, LookupError, TypeError, AttributeError):
            return {}  # a damaged manifest vouches for no file
        return {self._folder / name: checksum for name, checksum in entries}

    def _is_earlier_output(self, path: Path) -> bool:
        return path in self._earlier and path.is_file() and _checksum(path) == self._earlier[path]

    def _require_replaceable(self, path: Path) -> None:
        if path.is_file() and path.stat().st_size and not self._is_earlier_output(path):
            cause = (
                f"{path.name} would be overwritten, but it is not known to be an earlier run's, or has been "
                "changed since; move it, or choose another folder"
            )
            raise UsageError(with_place(cause, path))

    def _commit(self) -> None:
        written = {target: _checksum(temporary) for target, temporary in self._temporaries.items()}
        for target, checksum in written.items():
            if target.is_file() and _checksum(target) != checksum:
                self._require_replaceable(target)
        # Links are the user's, and so is whatever lies outside the folder.
        stale = [
            path
            for path in self._earlier
            if path not in written and self._is_earlier_output(path) and path.resolve() == path
        ]
        # An input stays, and stays listed, for a later run to clear.
        kept = {path: self._earlier[path] for path in stale if self._is_input(path)}
        listed = {
            path.relative_to(self._folder).as_posix(): checksum
            for path, checksum in sorted((written | kept).items())
            if path.is_relative_to(self._folder)
        }
        self.write(self._manifest, json.dumps({"files": listed}, indent=1).encode() + b"\n")
        super()._commit()
        for path in stale:
            if path not in kept and path.is_relative_to(self._folder):
                self._delete(path)

    def _delete(self, path: Path) -> None:
        """Delete the file, and the subfolders that it leaves empty."""
        path.unlink()
        with suppress(OSError):
            for parent in path.relative_to(self._folder).parents[:-1]:
                (self._folder / parent).rmdir()
