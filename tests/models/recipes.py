"""How to train one model of each kind on the `yeast` fixture: its kind, and the commands."""

import shutil

RECIPES = {
    "linear": ("features", ["svm-train profiles.tsv"]),
    "centroid": (
        "features",
        ["profile-eami fragments.fa -o eaami.tsv", "svm-train eaami.tsv --classifier centroid"],
    ),
    "markov": ("markov", ["bamm-train fragments.fa --scheme ba3 dup mm3 --order 4"]),
    "stack": (
        "features",
        [
            "bamm-train fragments.fa -o bamm.json --scores bamm.tsv --scheme ap3,yr,mm2 --order 3",
            "profile-eami fragments.fa -o ami.tsv --profile ami --max-lag 4",
            "profile-ar fragments.fa -o hybrid.tsv --features hybrid",
            "svm-train bamm.tsv ami.tsv hybrid.tsv --kernel poly",
        ],
    ),
    "mixtures": (
        "features",
        ["profile-ar fragments.fa -o ar.tsv --mapping indicator --order 3", "gmm-train ar.tsv"],
    ),
    "frame": ("frame", ["frame-train parents.fa --examples 30000"]),
}


def train(shell, name, yeast):
    shutil.copytree(yeast, shell.folder, dirs_exist_ok=True)
    *preparations, last = RECIPES[name][1]
    for command in preparations:
        shell(command)
    shell(f"{last} -o {name}.json")
    return shell.folder / f"{name}.json"
