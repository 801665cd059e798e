"""Generates web pages that have a new word in every place that can hold text."""

from itertools import count

from hypothesis import strategies as st

STYLE_SHEET = """<style>
.gone, #never, div > .child { display: none }
.gone.back { display: block }
.unseen { visibility: hidden }
.for-screen-readers { position: absolute; left: -10000px }
@media print { .not-printed { display: none } }
</style>"""
# In these patterns, V is a visible word, H a hidden one, and * stands for more of the page.
_INLINE = (
    "V",
    *(f"<{tag}>V</{tag}>" for tag in "b s sup sub code q ins button label x-new o:p".split()),
    "<a href=H title=H>V</a><!-- H --><img alt=H src=H>",
    "<span aria-hidden=true>V</span><span aria-label=H>V</span>",
    "V<br>V",
    "<ruby>V<rp>H</rp><rt>V</rt></ruby>",
    "<input value=V><input type=hidden value=H><input type=password value=H>",
    "<textarea>V</textarea><select><option>H<option selected>V</select>",
    "<svg><title>H</title><text>V<tspan x=0>V</tspan></text></svg>",
    "<math><mfrac><mi>V</mi><mi>V</mi></mfrac><mphantom><mi>H</mi></mphantom></math>",
    "<video>H</video><canvas>H</canvas><template>H</template><iframe>H</iframe>",
    "<span class=unseen>H</span><span class=for-screen-readers>H</span>",
    "<span style='color: #123; background: #112233'>H</span><span style='font-size: 0'>H</span>",
)
_BLOCKS = (
    *(f"<{tag}>*</{tag}>" for tag in "div main article section aside blockquote form".split()),
    "<h2>V</h2><p>V</p><pre>V\n  V</pre><address>V</address>",
    "<article><header>*</header>*<footer>*</footer></article>",
    "<ol><li>*<li hidden>H<li>*</ol>",
    "<ul>V<li>*</ul>",
    "<dl><dt>V<dd>*</dl>",
    "<details><summary>V</summary>*</details>",
    "<figure>*<figcaption>V</figcaption></figure>",
    "<fieldset><legend>V</legend>*</fieldset><dialog open>V</dialog><dialog>H</dialog>",
    "<table><caption>V<thead><tr><th>V<th>V<tbody><tr><td rowspan=2>*<td>V<tr><td>*</table>",
    "<table><tr><td>*<td colspan=2>*<td hidden>H<tbody hidden><tr><td>H<tfoot><tr><td>V</table>",
    "<div class='gone back'>*</div><div class=not-printed>*</div>",
    "<div><p class=child>H</p></div><section><p class=child>V</p></section>",
    "<iframe srcdoc='<p>V<p hidden>H'></iframe>",
    "<nav><div><a href=/>H</a></nav><script>H</script>",
)
_HIDING = (
    "hidden",
    "class=gone",
    "id=never",
    "style='display: none'",
    "style='max-height: 0; overflow: hidden'",
)


class Words:
    """Gives out new words. `visible` lists those that a person sees, in order."""

    def __init__(self):
        self.visible = []
        self._numbers = count()

    def shown(self):
        self.visible.append(f"v{next(self._numbers)}w")
        return self.visible[-1]

    def hidden(self):
        return f"h{next(self._numbers)}w"


@st.composite
def pages(draw, words, is_whole_page=True):
    def content(depth, is_hidden):
        pieces = []
        for pattern in draw(st.lists(st.sampled_from(_INLINE + _BLOCKS * (depth < 3)), max_size=3)):
            if draw(st.integers(0, 5)) == 5:
                hiding = draw(st.sampled_from(_HIDING))
                pieces.append(f"<div {hiding}>{filled(pattern, depth, True)}</div>")
            else:
                pieces.append(filled(pattern, depth, is_hidden))
        return " ".join(pieces)

    def filled(pattern, depth, is_hidden):
        fillers = {
            "V": words.hidden if is_hidden else words.shown,
            "H": words.hidden,
            "*": lambda: content(depth + 1, is_hidden),
        }
        return "".join(fillers[sign]() if sign in fillers else sign for sign in pattern)

    return filled("<p>V</p>* * <footer>H</footer>" if is_whole_page else "<p>V</p>*", 1, False)
