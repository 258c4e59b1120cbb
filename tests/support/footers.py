"""Made-up mail from many senders, with or without a notice around it."""

import random

from rotext import Document

FILLER = [f"vorba{n}" for n in range(400)]
NOTICE = (
    "Atenție: acest mesaj vine din afara firmei. Nu deschideți legături sau fișiere decât dacă "
    "știți cine le trimite, iar mesajul este sigur."
)
PLACES = {"banner": NOTICE + "\n{}", "footer": "{}\n" + NOTICE, "tag": "[Extern] {}"}


def mails(label, count, day=0, template="{}", sender=None):
    chance = random.Random(f"{label}{day}")
    telling = [f"{label}{n}" for n in range(40)]
    return [
        Document(
            template.format(" ".join(chance.sample(words, len(words)))),
            label,
            traits=(f"from:{sender or chance.random()}@example.ro",),
            date=86_400 * (1 + day + chance.random()),
        )
        for words in (chance.sample(telling, 6) + chance.sample(FILLER, 40) for _ in range(count))
    ]


def share_of_spam(model, documents):
    return sum(v.label == "spam" for v in model.classify_many(documents)) / len(documents)
