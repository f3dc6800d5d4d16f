from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.papers.ami.profiles import AmiProfile, Profile
from cdsift.papers.profile_files import write_profiles


@tool("profile-eami", "profile-eami fragments.fa -o profiles.tsv --profile eami")
def app(
    sequences: options.SequencesArgument,
    output: options.TableOutput,
    profile: Annotated[
        Profile,
        typer.Option(
            help="eami is best below about 250 bp, and eaami above; ami is the classic 16-value profile."
        ),
    ] = AmiProfile.profile,
    min_lag: Annotated[
        int,
        typer.Option(min=1, max=limits.MAX_LAG, metavar="K", help="The smallest distance between two bases."),
    ] = AmiProfile.min_lag,
    max_lag: Annotated[
        int,
        typer.Option(min=1, max=limits.MAX_LAG, metavar="K", help="The largest distance between two bases."),
    ] = AmiProfile.max_lag,
    threads: options.Threads = 1,
) -> str:
    """Compute average mutual information profiles of sequences."""
    return write_profiles(sequences, output, [AmiProfile(profile, min_lag, max_lag)], threads)
