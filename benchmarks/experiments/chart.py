"""Draws the ablations (the paper's Table 6) as one chart."""

import io

from matplotlib.figure import Figure

from .published import TABLE_6
from .results import ABLATIONS, LEARNERS, Results

_TITLES = ("full", "no pairing (-p)", "no global features (-g)", "neither (-pg)")
_COLOURS = ("#0072b2", "#e69f00", "#009e73")


def ablation_chart(ablations: Results) -> bytes:
    """Plot our F1 and the paper's for each learner and ablation, and give the PNG."""
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots()
    for number, (learner, colour) in enumerate(zip(LEARNERS, _COLOURS, strict=True)):
        places = [group + 0.2 * (number - 1) for group in range(len(ABLATIONS))]
        ours = [ablations[learner + ablation]["test"] for ablation in ABLATIONS]
        lows, highs = zip(*(row["interval"] for row in ours), strict=True)
        axes.vlines(places, lows, highs, colour)
        axes.plot(places, [row["B"][2] for row in ours], "o", color=colour, label=learner)
        theirs = [TABLE_6[learner + ablation][2] for ablation in ABLATIONS]
        axes.plot(places, theirs, "x", color=colour)
    axes.plot([], [], "x", color="grey", label="the paper, on RST-DT")
    axes.set_xticks(range(len(ABLATIONS)), _TITLES)
    axes.set_ylabel("in-sentence F1 on test, with 95% interval")
    axes.grid(axis="y", alpha=0.3)
    axes.legend(loc="lower left")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()
