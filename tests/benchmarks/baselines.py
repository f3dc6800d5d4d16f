"""The obvious ways to do what cdsift has no peer for."""

import time

import numpy as np
from numba import njit
from scipy.linalg import solve_toeplitz

import cdsift


@njit
def recount(words, ends, sets, bits, order):
    """Trains on sets 0 and 1, and counts the errors on sets 2 and 3."""
    mask, errors = (2 << order) - 1, 0
    counts, ratios = np.zeros((2, mask + 1), np.int32), np.zeros(mask + 1, np.float32)
    for is_validation in (False, True):
        for row in range(len(ends)):
            if (sets[row] > 1) != is_validation:
                continue
            own, state, score, counted = (
                words[ends[row - 1] if row else 0 : ends[row]],
                0,
                np.float32(0),
                counts[sets[row] & 1],
            )
            for position in range(len(own)):
                state = (state << 1 | bits[own[position]]) & mask
                if position >= order:
                    if is_validation:
                        score += ratios[state]
                    else:
                        counted[state] += 1
            errors += is_validation and (score > 0) != (sets[row] == 2)
        for state in range(mask + 1):
            if counts[0, state] and counts[1, state]:
                shares = [
                    counts[side, state] / (counts[side, state] + counts[side, state ^ 1]) for side in (0, 1)
                ]
                ratios[state] = np.log(shares[0] / shares[1])
    return errors


def seconds_a_recount(path):
    found = cdsift.read_sequences(path)
    texts = [text[: len(text) // 4 * 4] for text in found.sequences]
    codes = np.frombuffer(
        "".join(texts).encode().translate(bytes.maketrans(b"ACGT", bytes(range(4)))), np.uint8
    )
    words, ends = (
        (codes.reshape(-1, 4) @ (64, 16, 4, 1)).astype(np.uint8),
        np.cumsum([len(text) // 4 for text in texts]),
    )
    sets = (np.array(found.classes) != "coding") + 2 * (np.arange(len(texts)) % 3 == 0)
    bits, times = np.random.default_rng(0).integers(0, 2, 256, np.uint8), []
    for word in range(50):
        bits[word] ^= 1
        began = time.perf_counter()
        recount(words, ends, sets, bits, 10)
        times.append(time.perf_counter() - began)
    return min(times)


def seconds_a_scipy_window(text, window, order=6):
    """For the same features as profile-ar's default, without writing them out."""
    indicators = np.array([[letter == base for letter in text] for base in "ACGT"], float)
    third, began = np.exp(-2j * np.pi * np.arange(window) / 3), time.perf_counter()
    for start in range(len(text) - window):
        own = indicators[:, start : start + window]
        for track in (own[0] - own[3], own[1] - own[2]):
            lags = np.array([track[: window - lag] @ track[lag:] for lag in range(order + 1)])
            solve_toeplitz(lags[:-1], lags[1:])
        _ = np.abs(own @ third) ** 2, np.abs(own[:, 3:] - own[:, :-3]).mean(axis=1)
    return (time.perf_counter() - began) / (len(text) - window)
