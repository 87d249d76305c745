"""Settings for the property tests: the same few scenes on every run, and fewer where physics is interpreted."""

from hypothesis import Phase, settings
from hypothesis import strategies as st

from physics import COMPILED

# One seed is no simpler than another, so there is nothing to gain by shrinking.
examples = settings(
    max_examples=60 if COMPILED else 2,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
)
seeds = st.integers(0, 2**32)
