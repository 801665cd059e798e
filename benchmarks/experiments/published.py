"""The figures that Feng & Hirst (2014) report, on RST-DT."""

TABLE_2 = {"train": (347, 7455, 18765, 11310), "test": (38, 992, 2346, 1354)}
# Precision, recall and F1.
TABLE_4 = {"B": (92.8, 92.3, 92.6), "C": (99.5, 99.5, 99.5), "macro": (96.1, 95.9, 96.0)}
# Span, nuclearity and relation, at the intra-sentential, multi-sentential and text levels.
TABLE_5 = {
    "Joty et al.": (78.7, 70.8, 60.8, 71.1, 49.0, 33.2, 75.4, 61.7, 49.1),
    "Feng & Hirst": (85.1, 77.5, 66.8, 71.1, 49.6, 33.7, 78.7, 64.8, 51.8),
    "gold": (96.3, 87.4, 75.1, 72.6, 50.3, 34.7, 85.7, 71.0, 58.2),
}
TABLE_6 = {
    "CRF": (92.8, 92.3, 92.6),
    "LR": (92.9, 92.2, 92.5),
    "SVM": (92.6, 92.8, 92.7),
    "CRF-p": (91.3, 91.1, 91.2),
    "LR-p": (91.0, 90.5, 90.7),
    "SVM-p": (90.4, 92.5, 91.4),
    "CRF-g": (92.5, 91.0, 91.7),
    "LR-g": (91.7, 91.0, 91.3),
    "SVM-g": (84.7, 94.7, 89.4),
    "CRF-pg": (87.0, 82.5, 84.7),
    "LR-pg": (86.9, 83.0, 84.9),
    "SVM-pg": (70.5, 94.6, 80.8),
}
# Positions where neither model is wrong, only the first, only the second, and both.
TABLE_7 = {
    "CRF-p and CRF": (20357, 100, 52, 149),
    "CRF-g and CRF": (20436, 21, 0, 201),
    "CRF-g and CRF-p": (20339, 70, 97, 152),
}
