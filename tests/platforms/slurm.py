"""A private Slurm cluster of one node, on the loopback address."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.platforms.support import daemon, free_port, need, wait_until

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/completed.txt
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes={host} Default=YES
"""


@contextmanager
def cluster():
    """Yields the environment that points Slurm's commands at it, and the log of its completed jobs."""
    folder = Path(tempfile.mkdtemp(prefix="slurm-"))  # short, as a socket's path must be
    folder.chmod(0o755)
    for name in ("state", "spool"):
        (folder / name).mkdir()
    (folder / "munge.key").write_bytes(os.urandom(64))
    (folder / "munge.key").chmod(0o600)
    host = socket.gethostname().partition(".")[0]
    settings = CONFIGURATION.format(
        host=host, folder=folder, controller_port=free_port(), node_port=free_port()
    )
    (folder / "slurm.conf").write_text(settings)
    environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}

    def is_idle():
        return "idle" in subprocess.run(["sinfo"], env=environment, capture_output=True, text=True).stdout

    files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        munge = [need("munged"), "--foreground", "--force", f"--socket={folder}/munge.socket", *files]
        stack.enter_context(daemon(folder / "munge.log", *munge))
        wait_until((folder / "munge.socket").exists, 20, "munge's start")
        for program in ("slurmctld", "slurmd"):
            stack.enter_context(daemon(folder / f"{program}.log", need(program), "-D", env=environment))
        wait_until(is_idle, 60, "Slurm's start")
        yield environment, folder / "completed.txt"
