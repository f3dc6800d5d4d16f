from cdsift.cli import options
from cdsift.cli.tool import tool


@tool("demo", "cdsift demo -o demo")
def app(output: options.FolderOutput, threads: options.Threads = 1) -> str:
    """Call reads, scan a chromosome and run an experiment, on the bundled example."""
    from cdsift.demo import run_demo  # matplotlib would make --help slow

    return run_demo(output, threads)
