"""Common words that tell a language, folded. Each is rare in the others, or far commoner here.

These are the languages in which a Romanian may well get good mail. Few ever get any in Chinese.
"""

COMMON_WORDS = {
    "English": """the and of to you your for with this that is have from will can but not what
        about there when just would all they out get our more if""",
    "Romanian": """si sa pentru este sunt cu pe din nu mai fost sau prin acest dar cum foarte doar
        aici acum avem vom poate toate fiind spre cel unei unui despre""",
    "Hungarian": """az nem hogy egy meg csak vagy kell azt akkor ezt minden mert nagyon igy olyan
        itt lesz lehet vagyok majd ugy nincs aki utan pedig amit szerint nekem koszonom""",
    "German": """der und das ich ist nicht von ein auf fur sie eine sich auch dass bei wie aber
        sind nach noch wir nur wenn oder wird werden zu mit ihre""",
    "French": """les est pas une pour dans sur avec mais vous sont tout nous comme etre cette aux
        votre aussi peut sans avoir des du et je qui vos avez ces""",
    "Italian": """che non della sono piu nel alla anche gli delle questo essere nella perche stato
        tutti questa tutto hanno molto ogni puo di il per dei sul tuo siamo grazie""",
    "Spanish": """los por las para como esta todo cuando hay tambien muy sobre todos porque tiene
        puede desde hasta hacer donde esto ahora tus pero usted nuestro gracias que sus estan""",
}
