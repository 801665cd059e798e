"""The reader of mail."""

from email.message import EmailMessage

import pytest

from spacy_edu import EduError, EduWarning


def kinds(document):
    return [block.kind for block in document.blocks]


def mail(body, subject="Café plans", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", subject
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
def test_a_mail_is_its_subject_and_its_decoded_body(read, charset, transfer):
    body = "Hello Zoë,\n\n- milk\n- eggs\n\n> You asked."
    document = read("a.eml", mail(body, charset=charset, cte=transfer).as_bytes())
    assert document.text == f"Café plans\n\n{body}"
    assert kinds(document) == ["heading", "paragraph", "item", "item", "quote"]
    assert {block.headings for block in document.blocks} == {("Café plans",)}


def test_a_mail_in_html_has_its_headings_under_the_subject(read):
    document = read("a.eml", mail("<h1>Menu</h1><p>Soup", subtype="html").as_bytes())
    assert document.text == "Café plans\n\nMenu\n\nSoup"
    assert document.blocks[-1].headings == ("Café plans", "Menu")


def test_a_mail_gives_its_body_once_and_names_its_attachments(read):
    message = mail("Soup")
    message.add_alternative("<p>Soup", subtype="html")
    message.add_attachment("Prices", filename="prices.txt")
    with pytest.warns(EduWarning, match="attachments are not read: prices.txt"):
        assert read("a.eml", message.as_bytes()).text == "Café plans\n\nSoup"


def test_flowed_lines_are_joined(read):
    header = "Subject: A\nContent-Type: text/plain; format=flowed\n\n"
    document = read("a.eml", f"{header}> It was \n> cold.\n\nSo we \nleft.\n-- \nAnn")
    assert document.text == "A\n\n> It was cold.\n\nSo we left.\n-- \nAnn"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Just some text.", "is no mail"),
        ("Subject: A\nContent-Type: multipart/mixed; boundary=b\n\nText", "is damaged"),
        ("Subject: A\nContent-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
        (
            "".join(
                f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(2000)
            ),
            "nested too deep",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_mail_that_cannot_be_read_says_why(read, content, message):
    with pytest.raises(EduError, match=message):
        read("a.eml", content)
