"""The Python calls give what the tools give."""

import io

import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import cdsift
from tests.builders import EXAMPLE, fasta, random_dna


@pytest.fixture(scope="module")
def fragments(yeast):
    return cdsift.read_sequences(yeast / "fragments.fa")


def assert_same_table(result, text):
    expected = pd.read_csv(io.StringIO(text), sep="\t")
    pd.testing.assert_frame_equal(result.to_dataframe(), expected, check_dtype=False, rtol=0, atol=1e-12)


def saved(result, shell):
    cdsift.save_model(result.model, shell.folder / "from_python.json")
    return shell.read("from_python.json")


def test_ami_profiles_and_the_svm(shell, yeast, fragments):
    table = cdsift.profile_eami(fragments, "eami", max_lag=6)
    assert_same_table(table, (yeast / "profiles.tsv").read_text())
    for given in (table, table.to_dataframe()):
        trained = cdsift.svm_train(given)
        assert saved(trained, shell) == (yeast / "model.json").read_text()
        assert_same_table(trained, (yeast / "cv.tsv").read_text())


def test_signal_features_and_mixtures(shell, yeast, fragments):
    shell("profile-ar -o ar.tsv --order 3", yeast / "fragments.fa")
    shell("gmm-train ar.tsv -o model.json --components 2 --seed 3")
    trained = cdsift.gmm_train(cdsift.profile_ar(fragments, order=3), components=2, seed=3)
    assert saved(trained, shell) == shell.read("model.json")

    texts = {"x": random_dna(100), "y": random_dna(30)}
    windows = shell(
        "profile-ar -o - --window 50 --step 20 --model model.json", shell.write("in.fa", fasta(texts))
    )
    records = (SeqRecord(Seq(text), name) for name, text in texts.items())
    assert_same_table(cdsift.profile_ar(records, window=50, step=20, model=trained.model), windows)


def test_the_search_the_chains_and_the_stack(shell, yeast, fragments):
    shell("bamm-search -o found.yaml --level 1 --order 3", yeast / "fragments.fa")
    found = cdsift.bamm_search(fragments, level=1, order=3)
    assert found.to_yaml().decode() == shell.read("found.yaml")
    assert list(found.to_dataframe()["word"]) == list("ACGT")

    shell(
        "bamm-train -o bamm.json --scores bamm.tsv --order 3 --scheme found.yaml,mm2", yeast / "fragments.fa"
    )
    chains = cdsift.bamm_train(fragments, [found, "mm2"], order=3)
    assert saved(chains, shell) == shell.read("bamm.json")
    assert_same_table(chains, shell.read("bamm.tsv"))

    shell("profile-eami -o ami.tsv --profile ami", yeast / "fragments.fa")
    shell("svm-train bamm.tsv ami.tsv -o stack.json --kernel poly")
    by_steps = cdsift.svm_train(chains, cdsift.profile_eami(fragments, "ami"), kernel="poly")
    assert saved(by_steps, shell) == shell.read("stack.json")
    assert saved(cdsift.train_stack(fragments, [found, "mm2"], order=3), shell) == shell.read("stack.json")


def test_an_experiment_from_a_dict(shell, monkeypatch):
    shell.write(
        "samples.tsv", f"species\tgenome\tannotation\nyeast\t{EXAMPLE}/yeast.fa.gz\t{EXAMPLE}/yeast.gff3.gz\n"
    )
    shell.write("e.yaml", "experiment: within-species\nsamples: samples.tsv\nprofiles: ami\ncount: 100")
    shell("cdsift run e.yaml -o out")
    monkeypatch.chdir(shell.folder)
    settings = {"experiment": "within-species", "samples": "samples.tsv", "profiles": "ami", "count": 100}
    results = cdsift.run_experiment(settings)
    expected = pd.read_csv("out/metrics.tsv", sep="\t")
    np.testing.assert_allclose(results.to_dataframe()["auc"], expected["auc"], atol=1e-6)
    name = "models/001_yeast/100bp/ami-svm.json"
    assert results.files[name].decode() == shell.read(f"out/{name}")


def test_a_pandas_column_keeps_a_row_for_a_missing_value():
    table = cdsift.profile_eami(pd.Series([random_dna(50), None]), "ami").to_dataframe()
    assert list(table["usable_length"]) == [50, 0]
    assert list(table["ami_k1"].isna()) == [False, True]


def test_bad_arguments_raise_typed_errors(fragments):
    other = cdsift.Labelled(fragments.sequences[::-1], fragments.labels)
    with pytest.raises(cdsift.InputError, match="different sequences"):
        cdsift.svm_train(cdsift.profile_eami(fragments, "ami"), cdsift.profile_ar(other))
    with pytest.raises(cdsift.InputError, match="no labelled records"):
        cdsift.svm_train(cdsift.profile_eami(fragments.sequences, "ami"))
    with pytest.raises(cdsift.InputError, match="not a number"):
        cdsift.svm_train(fragments.to_dataframe())
    with pytest.raises(cdsift.UsageError, match="must come from"):
        cdsift.gmm_train(fragments)
    with pytest.raises(cdsift.UsageError, match="method"):
        cdsift.bamm_search(fragments, method="guess")
