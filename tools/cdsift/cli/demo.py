from cdsift.cli import options
from cdsift.cli.tool import tool


@tool("demo", "cdsift demo -o demo")
def app(output: options.FolderOutput, threads: options.Threads = 1) -> str:
    """Run the cross-species experiment on the bundled human, yeast and archaeal example."""
    from cdsift.experiments.demo import run_demo  # matplotlib would make --help slow

    return run_demo(output, threads)
