"""Mail that another filter put among the spam."""


def test_a_rescued_mail_is_learned_and_stays(box, model):
    rescued, spam = box.deliver("Nepoftite", "Nepoftite", folder="Nepoftite")
    box.sort(model)
    box.move(rescued, "Nepoftite", "Inbox")
    for apply in (False, True):
        assert [decision.action for decision in box.sort(model, apply=apply)] == ["learn"]
    assert model.learned_labels([rescued, spam]) == ["Inbox", None]
    model.forget(rescued)
    box.sort(model, again=True)
    assert box.undo() == []
    assert box.contents() == {"Inbox": [rescued], "Nepoftite": [spam]}


def test_a_second_delivery_of_a_spam_is_no_rescue(box, model):
    [spam] = box.deliver("Nepoftite", folder="Nepoftite")
    box.sort(model)
    box.put(spam)
    assert [decision.action for decision in box.sort(model)] == ["move"]
    assert box.contents() == {"Nepoftite": [spam, spam]}


def test_a_whole_spam_folder_in_the_inbox_teaches_nothing(maildir, model, caplog):
    spams = maildir.deliver(*["Nepoftite"] * 25, folder="Nepoftite")
    maildir.sort(model)
    for spam in spams:
        maildir.move(spam, "Nepoftite", "Inbox")
    assert {decision.action for decision in maildir.sort(model)} == {"stay"}
    assert model.learned_labels(spams) == [None] * 25
    assert "taken for a slip" in caplog.text


def test_a_mail_that_never_left_the_inbox_is_no_rescue(maildir, model):
    [mail] = maildir.deliver("Inbox")
    maildir.put(mail, "Nepoftite")
    maildir.sort(model)
    maildir.files("Nepoftite")[0].unlink()
    assert [decision.action for decision in maildir.sort(model, again=True)] == ["stay"]


def test_sorting_goes_on_if_the_spam_folder_cannot_be_listed(maildir, model):
    (place := maildir.path("Nepoftite") / "new").rmdir()
    place.symlink_to(place)
    maildir.deliver("Facturi")
    assert [decision.folder for decision in maildir.sort(model)] == ["Facturi"]
