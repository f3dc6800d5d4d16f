"""The frame-aware model: it weighs the six readings of a sequence against each other and against non-coding DNA."""
