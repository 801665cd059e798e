"""The parts of benepar that we use, imported without its dependencies' warnings."""

import warnings

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    from benepar.integrations.downloader import locate_model
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser
    from benepar.ptb_unescape import guess_space_after
    from benepar.retokenization import Retokenizer

__all__ = ["ChartParser", "HParams", "Retokenizer", "guess_space_after", "locate_model"]
