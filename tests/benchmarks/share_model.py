"""Rebuild the network that corrects a sample's estimated coding share. It never sees the test genera."""

import msgspec
import numpy as np
from sklearn.neural_network import MLPRegressor

import cdsift
from cdsift.calling.prior import CORRECTION_FILE, SCORES, Correction, likeliest_shares, score_histogram
from cdsift.calling.training.sampling import genome_shares
from cdsift.core.dna import Sequences
from cdsift.models.workspace import Workspace
from tests.benchmarks import bundled_model, frame_data

LENGTHS = (60, 80, 100, 125, 150, 200, 250, 500)
WINDOWS = 500
FEWEST_BASES = 30_000
"""Of a class, in segments that are long enough for the windows."""
SAMPLES = 120_000
EDGES = (-20, -10, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15)
UNTRAINED = Correction(np.searchsorted(SCORES, EDGES).tolist(), 3000, 0.2, [], [])
MISSING_GENES = ("Pseudomonas fluorescens", "Staphylococcus aureus", "Vibrio cholerae")
"""The data's index says that their annotations miss many genes, so their samples' true shares are unknown."""
TRANSCRIPT_SHARE = 0.15
PAIRED_SHARE = 0.1
FAMILIARITY_NATS = 0.4
"""Genes that the model was trained on score higher than a new genus's. This was chosen on the validation genera."""
OUTPUT_SCALE = 10


def scores_of(model, sequences):
    return np.nan_to_num(model.score(Workspace(sequences[np.arange(WINDOWS) % len(sequences)])).score)


def windows(source, length, random):
    room = np.maximum(source.lengths - length + 1, 0)
    if source.lengths[room > 0].sum() < FEWEST_BASES:
        return None
    rows = random.choice(len(source), WINDOWS, p=room / room.sum())
    starts = source.starts[rows] + random.integers(0, room[rows])
    return Sequences(source.letters, starts, starts + length)


def score_sets(model, genomes, random):
    """The scores of each genome's coding and non-coding windows of each length, and how often to draw them."""
    sets, chances = [], []
    for genome, share in zip(genomes, genome_shares(genomes), strict=True):
        for length in LENGTHS:
            classes = [windows(source, length, random) for source in (genome.coding, genome.noncoding)]
            if all(classes):
                sets.append([scores_of(model, some) for some in classes])
                chances.append(share)
    mrnas, ncrnas = (
        [scores_of(model, some[random.permutation(len(some))]) for some in kind if len(some)]
        for kind in ([one.mrnas for one in genomes], [one.ncrnas for one in genomes])
    )
    transcripts = [[coding, noncoding] for coding in mrnas for noncoding in ncrnas]
    chances = np.array(chances) / sum(chances) * (1 - TRANSCRIPT_SHARE)
    return np.array(sets + transcripts), np.append(
        chances, [TRANSCRIPT_SHARE / len(transcripts)] * len(transcripts)
    )


def draw_sample(sets, chosen, random):
    """A histogram and its true share. Each class's scores are moved and stretched a little, as in another genus."""
    share = random.beta(0.6, 0.6)
    scores = np.hstack(sets[chosen[: random.choice((1, 1, 2, 4))]])
    scores[0] -= FAMILIARITY_NATS
    if random.random() < PAIRED_SHARE:
        scores = scores + np.roll(scores, 1, axis=1)
    scores = (
        scores * random.lognormal(0, 0.12, (2, 1))
        + random.normal(0, 0.25)
        + random.normal(0, random.uniform(0, 1), scores.shape)
        + random.normal(0, 0.3, (2, 1))
    )
    coding, noncoding = (score_histogram(some) / len(some) for some in scores)
    records = int(10 ** random.triangular(0, 4.5, 4.5))
    coding_records = random.binomial(records, share)
    histogram = random.multinomial(coding_records, coding) + random.multinomial(
        records - coding_records, noncoding
    )
    return histogram, coding_records / records


def train(model, genomes, seed=frame_data.SEED):
    random = np.random.default_rng(seed)
    complete = [genome for genome in genomes if genome.species not in MISSING_GENES]
    sets, chances = score_sets(model, complete, random)
    drawn = [
        draw_sample(sets, chosen, random) for chosen in random.choice(len(sets), (SAMPLES, 4), p=chances)
    ]
    histograms, shares = map(np.array, zip(*drawn, strict=True))
    likeliest = np.concatenate([likeliest_shares(some) for some in np.array_split(histograms, 50)])
    inputs = UNTRAINED.inputs(histograms, likeliest).astype(np.float32)
    network = MLPRegressor(
        hidden_layer_sizes=(48, 24),
        batch_size=512,
        max_iter=6,
        warm_start=True,
        alpha=0.01,
        random_state=seed,
    )
    for rate in (0.005, 0.002, 0.0005, 0.0001):
        network.set_params(learning_rate_init=rate).fit(
            inputs, np.float32(OUTPUT_SCALE * (shares - likeliest))
        )
    weights, biases = (
        [layer.astype(float).round(5).tolist() for layer in (*layers[:-1], layers[-1] / OUTPUT_SCALE)]
        for layers in (network.coefs_, network.intercepts_)
    )
    return msgspec.structs.replace(UNTRAINED, weights=weights, biases=biases)


if __name__ == "__main__":
    genomes = frame_data.genomes(frame_data.TRAINING, frame_data.VALIDATION)
    correction = train(cdsift.load_model(bundled_model.without_test_genera()), genomes)
    CORRECTION_FILE.write_bytes(msgspec.json.encode(correction) + b"\n")
