"""What length and the antisense strand do to the papers' models. It prints the figures of docs/choosing.md."""

import zlib

import cdsift
from tests.builders import EXAMPLE, revcomp
from tests.shared_data import genome_files


def example_parents(name, *classes):
    return cdsift.parents(EXAMPLE / f"{name}.fa.gz", EXAMPLE / f"{name}.gff3.gz", *classes)


def of_class(labelled, name):
    return [text for text, own in zip(labelled.sequences, labelled.classes, strict=True) if own == name]


def share_coding(sequences, model, strand="both"):
    return f"{(cdsift.score(sequences, model, strand).call == 'coding').mean():.3f}"


def length():
    classes = ["coding", "intron"]
    parents = cdsift.parents(*genome_files("human_chr20"), classes)
    test = cdsift.fragments(example_parents("human", classes), 200, 2000, contiguous=True)
    for match_lengths in (True, False):
        model = cdsift.train_stack(
            cdsift.whole_segments(parents, bases=6_000_000, match_lengths=match_lengths)
        ).model
        print(
            f"{match_lengths=}", *(f"{name} {share_coding(of_class(test, name), model)}" for name in classes)
        )


def strand():
    halves = [[], []]
    for label, letters in example_parents("yeast").records():
        halves[zlib.crc32(label.group.encode()) % 2].append((label, letters))
    training_genes, test_genes = map(cdsift.Labelled.from_records, halves)
    training = cdsift.fragments(training_genes, 200, 1000)
    tests = {
        "200 bp": of_class(cdsift.fragments(test_genes, 200, 1000, contiguous=True), "coding"),
        "whole": [text for text in of_class(test_genes, "coding") if len(text) >= 300],
    }
    for trained in (
        cdsift.train(training, "eami"),
        cdsift.train(training, "eaami"),
        cdsift.bamm_train(training, "mm5"),
        cdsift.gmm_train(cdsift.profile_ar(training)),
    ):
        for name, sense in tests.items():
            for mode in ("given", "forward"):
                shares = [share_coding(own, trained.model, mode) for own in (sense, map(revcomp, sense))]
                print(trained.model.name, name, mode, " / ".join(shares))


if __name__ == "__main__":
    strand()
    length()
