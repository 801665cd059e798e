"""How a discourse tree looks in HTML, and which nodes any picture marks as doubtful."""

DOUBTFUL_NODE_BELOW = 0.5
# Selects a branch whose checkbox is ticked, unless "show all" is ticked too.
_FOLDED = ".spacy-edu .folds:not(:has(>.all>:checked)) .branch:has(>.row>.fold:checked)"
STYLE = """
.spacy-edu .tree{display:grid;font-size:.9em;line-height:1.35;margin:1em 0;
grid-template-columns:auto 2.6em 3.6em minmax(7em,13em) minmax(10em,1fr)}
.spacy-edu .folds{overflow-x:auto;padding-left:2px}
.spacy-edu .tree *{box-sizing:border-box;min-width:0}
.spacy-edu .tree .branch{display:contents}
.spacy-edu .tree .row{grid-column:2/6;display:grid;grid-template-columns:subgrid;align-items:center;
padding:.25em 0;margin:0;border-top:1px solid #e3e7ec}
.spacy-edu .tree .row::before,.spacy-edu .tree .row::after{content:none}
.spacy-edu .tree.plain .row{grid-row:auto!important}
.spacy-edu .tree .row:hover,.spacy-edu .tree .row:target{background:#f1f5fb}
.spacy-edu .tree .n{font-size:.8em;text-align:center;color:#505a68}
.spacy-edu .tree .rel{grid-column:3;font-size:.8em;color:#a13a1e;margin-inline-end:.5em}
.spacy-edu .tree .rel.multi{color:#245a9c}
.spacy-edu .tree .rel a{color:inherit;white-space:nowrap}
.spacy-edu .rel.doubtful{background:#fdeecb;border-left:3px dotted #a85d00;padding:.1em .3em}
.spacy-edu .tree .d0{font-weight:600}
.spacy-edu .tree .d1{padding-inline-start:.7em}
.spacy-edu .tree .d2{padding-inline-start:1.4em}
.spacy-edu .tree .d3{padding-inline-start:2.1em;color:#505a68}
.spacy-edu .arc{grid-column:1;justify-self:end;position:relative;border:1.5px solid #c0522f;
border-right:0;border-radius:14px 0 0 14px}
.spacy-edu .arc.multi{border-color:#35679f;border-radius:0}
.spacy-edu .arc.doubtful{border-style:dotted none dotted dotted;border-width:2px}
.spacy-edu .arc.later{border-top:0}
.spacy-edu .arc.up::after,.spacy-edu .arc.down::after{content:"";position:absolute;right:-5px;
border:4px solid transparent;border-left:7px solid #c0522f;border-right:0}
.spacy-edu .arc.up::after{top:-5px}
.spacy-edu .arc.down::after{bottom:-5px}
.spacy-edu .all{font-size:.8em;cursor:pointer}
.spacy-edu .fold{appearance:none;cursor:pointer;font:inherit;font-size:.8em;color:#245a9c;
justify-self:start;width:auto;height:auto;margin:0;padding:.1em .4em;border-radius:.3em}
.spacy-edu .fold::before{content:"▾"}
.spacy-edu .fold:checked{background:#e2edfb}
.spacy-edu .fold:checked::before{content:"▸ " attr(data-size);white-space:nowrap}
.spacy-edu .fold:focus-visible{outline:2px solid #245a9c}
.spacy-edu .all:has(:checked)+.tree .fold{visibility:hidden}
FOLDED>:not(.row){display:none}
FOLDED>.row>[data-before]::before{content:attr(data-before);font-weight:400;color:#667080}
FOLDED>.row>[data-after]::after{content:attr(data-after);font-weight:400;color:#667080}
""".replace("FOLDED", _FOLDED)
KEY = (
    '<p class="key" lang="en" dir="ltr">An arrow goes from a satellite to its nucleus, and a blue '
    "bracket joins nuclei. The most nuclear units are bold, and the others indented. A "
    f'<span class="rel doubtful">doubtful link</span> has a probability below {DOUBTFUL_NODE_BELOW}'
    "; point at a label to see it. ▾ folds a subtree away, and ▸ opens it.</p>"
)


def is_doubtful(score: float | None) -> bool:
    """Tell whether a node with this score is marked as doubtful in pictures."""
    return score is not None and score < DOUBTFUL_NODE_BELOW
