"""How to train one model of each kind on the `yeast` fixture: its kind, and the commands."""

import shutil

RECIPES = {
    "linear": ("features", ["svm-train profiles.tsv"]),
    "centroid": (
        "features",
        ["profile-eami fragments.fa -o eaami.tsv", "svm-train eaami.tsv --classifier centroid"],
    ),
}


def train(shell, name, yeast):
    shutil.copytree(yeast, shell.folder, dirs_exist_ok=True)
    *preparations, last = RECIPES[name][1]
    for command in preparations:
        shell(command)
    shell(f"{last} -o {name}.json")
    return shell.folder / f"{name}.json"
