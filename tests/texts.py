"""Texts that the tests of several folders use."""

UNITS = {
    "de": ["Wir blieben zu Hause, ", "weil es den ganzen Tag regnete. ", "Abends kam Besuch."],
    "fr": ["L'école est fermée ", "parce qu'il neige depuis hier. ", "Les enfants sont ravis."],
    "ru": ["Мы остались дома, ", "потому что весь день шёл дождь. ", "Вечером пришли гости."],
    "fa": ["ما در خانه می‌مانیم ", "زیرا باران شدیدی می‌بارد. ", "فردا به سفر می‌رویم."],
    "zh": ["因为今天一直在下雨，", "所以我们没有出门。", "晚上朋友来了。"],
    "es": ["Nos quedamos en casa ", "porque llovía mucho. ", "Por la noche llegaron las visitas."],
}
LONG_GERMAN = (
    "Die Fähre fällt heute aus, weil eine Pumpe defekt ist und das Ersatzteil erst mit dem Zug "
    "kommt. Wer auf die Insel will, muss sich bis morgen gedulden. Die Reederei bittet die "
    "Fahrgäste, nicht zum Hafen zu fahren, und erstattet den Preis der Karten. Auch für den "
    "Sonntag ist noch nicht sicher, dass das Schiff wieder nach Plan fährt. Im Ort sind alle "
    "Zimmer belegt, doch die Schule öffnet ihre Turnhalle."
)
GUIDE = """\
# Guide

## Install

Fetch the archive before you start. Unpack it in a folder that you own.

```sh
tar -xf maps.tar
cd maps
make install
```

## Use

Open a map. The tool draws it while you wait, because nothing is cached.
"""
PLANS = "# Plans\n\n## Free\n\nNo refunds.\n\n## Pro\n\nRefunds within 30 days."
HEADER = "| port | fare |\n|---|---|\n"
ROWS = [f"| Harbour {number} | {number}.50 |" for number in range(8)]
FARES = "# Ferry\n\n## Fares\n\nPay on board.\n\n" + HEADER + "\n".join(ROWS)
