"""The words of licence notices in many languages, as patterns for text in lower case."""


def _any(*lines: str) -> str:
    """A space in a line stands for a space, a hyphen or neither."""
    return "|".join(lines).replace(" ", "[ -]?")


CREATIVE_COMMONS = _any(
    "creative commons?|クリエイティブ・? コモンズ|知识共享|知識共享|创作共用|創用 cc|크리에이티브 커먼즈",
    "криэйтив коммонс|المشاع الإبداعي|ครีเอทีฟคอมมอนส์",
)
# The exact first characters of those names that are not in Latin letters, for prefilter.py.
NATIVE_NAMES = (
    "クリエイティブ",
    "知识共享",
    "知識共享",
    "创作共用",
    "創用",
    "크리에이티브",
    "Криэйтив",
    "المشاع",
    "ครีเอทีฟ",
)

# The terms as the licences' own translations name them, and as people shorten those.
TERMS = {
    "by": _any(
        "attribution|paternité|namensnennung|atribuci[oó]n?|reconocimiento|reconeixement",
        "attribuzione|atribuição|naamsvermelding|uznanie autorstwa|erkännande|navngivelse|nimeä",
        "uveďte (?:původ|autora)|nevezd meg!?|atribuire|atıf|atribusi|ghi công|aitortu",
        "с указанием авторства|атрибуция|із зазначенням авторства|αναφορά δημιουργού",
        "表示|署名|姓名標示|저작자 표시|نسب المصنف",
    ),
    "nc": _any(
        r"no[nt]? comm?er[cz]ial\w{0,2}|nicht kommerziell\w{0,2}|keine kommerzielle nutzung",
        r"pas d'utilisation commerciale|(?:uso )?não comercial|niet commercieel|ei kaupallinen",
        "użycie niekomercyjne|icke kommersiell|ikke kommersiell|ikke kommerciel|necomercial",
        "neužívejte (?:dílo )?komerčně|ne add el!?|gayri ticari|non komersial|phi thương mại",
        r"ez komertziala|некоммерческ\w{2}|некомерційна|μη εμπορική χρήση",
        "非営利|非商业性?(?:使用)?|非商業性|비영리|غير تجاري",
    ),
    "nd": _any(
        r"no deriv\w{0,7}(?: works)?|keine bearbeitung(?:en)?|pas de modifications?",
        "sin (?:obras? )?derivad?a?[sr]?|sense obra derivada|non opere derivate",
        "sem deriva(?:ções|dos)|geen afgeleide werken|bez utworów zależnych|inga bearbetningar",
        "ingen bearbeidelser?|ei muutoksia|nezpracovávejte|ne változtasd!?|türetilemez",
        "tanpa turunan|без производных|όχι παράγωγα έργα|改変禁止|禁止演绎|禁止改作|변경 금지|منع الاشتقاق",
    ),
    "sa": _any(
        "share alike|weitergabe unter gleichen bedingungen|partage dans les mêmes conditions",
        "partage (?:des conditions initiales )?à l'identique|compartir igual|compartilha igual",
        "condividi allo stesso modo|gelijk delen|na tych samych warunkach|dela lika|jaa samoin",
        "del på samme vilkår|zachovejte licenci|így add tovább!?|aynı lisansla paylaş",
        "berbagi serupa|partekatu berdin|с сохранением условий|на тех же условиях|παρόμοια διανομή",
        "継承|相同方式(?:共享|分享)|동일 조건 변경 허락|الترخيص بالمثل",
    ),
}

# The countries for which licences before version 4.0 were adapted, as in CC-BY-3.0-DE.
PORTS = {
    name: code
    for code, names in {
        "at": "austria|österreich",
        "au": "australia",
        "br": "brazil|brasil",
        "ca": "canada",
        "ch": "switzerland|schweiz",
        "cn": "china|中国大陆",
        "de": "germany|deutschland",
        "es": "spain|españa|espanya",
        "fr": "france",
        "igo": "igo",
        "it": "italy|italia",
        "jp": "japan|日本",
        "nl": "netherlands|nederland",
        "pl": "poland|polska",
        "us": "united states",
    }.items()
    for name in names.split("|")
}

RESERVED = _any(
    "all rights reserved|alle rechte vorbehalten|tous droits réservés|все права защищены",
    "todos los derechos reservados|todos os direitos reservados|tutti i diritti riservati",
)


def _words(*lines: str, unspaced: str = "") -> str:
    return rf"\b(?:{'|'.join(lines)})\b" + (f"|{unspaced}" if unspaced else "")


# What a notice may be about: the page's text,
OWN = _words(
    r"contents?|texts?|articles?|posts?|contributions|documentation|materials?|story|tutorial",
    r"inhalte?|texte[ns]?|artikel|beitr[aä]ge?|contenus?|contenidos?|textos?|artículos?",
    r"contenut[oi]|test[oi]|articol[oi]|conteúdos?|artigos?|inhoud|tekst\w{0,2}|treś\w+|materiał\w*",
    r"artykuł\w*|obsah|innehåll\w*|innhold\w*|sisältö|içerik\w*|konten|nội dung",
    r"текст\w*|материал\w*|содерж\w+|контент|стать[яи]|вміст|περιεχόμενο|κείμενο|المحتوى|النصوص",
    unspaced="内容|內容|文章|本文|文字|テキスト|コンテンツ|記事|내용|콘텐츠|เนื้อหา",
)
# the page or the site as a whole,
SELF = _words(
    r"(?<!in )(?:this|these|our|all|my) (?:\w+ ){0,2}(?:works?|(?:web ?)?sites?|pages?|blog|wiki|book|document"
    r"|articles?|posts?|contents?|texts?|story|materials?|documentation|tutorial)",
    r"open[ -]access article|(?:unless|except where|except as) (?:otherwise|noted|stated)|community content",
    r"(?:content|text) is (?:available|licensed)",
    r"(?:diese[mnrs]?|unsere?|alle|meine?) (?:\w+ )?(?:werke?s?|arbeit|(?:web)?seiten?|website|blogs?"
    r"|inhalte?|texte?|artikel|beitr[aä]ge?)|der text",
    r"(?:ce|cet|cette)(?:\(tte\))? (?:[œo]e?uvre|création|site|page|blog|article|texte)",
    r"est[ae] (?:obra|sitio|site|web|página|blog|trabajo|trabalho|artículo|artigo|texto)",
    r"quest[ao'] ?(?:opera|sito|blog|articolo)|d(?:it|eze) (?:werk|site|website|artikel)",
    r"ten (?:utwór|tekst|artykuł)|toto dílo|text je|detta verk|dette verk\w*|tämä teos|bu eser",
    r"это произведение|текст доступен|материалы сайта|цей твір|αυτό το έργο|αυτή η εργασία",
    unspaced="本作品|本站|本文|本博客|本著作|本網站|本网站|この ?作品|このサイト|이 저작물|هذا المصنف",
)
# or its pictures, sound, code or data.
MEDIA = _words(
    r"\w*(?:photo|foto)\w*|images?|pictures?|pics?|img|illustra\w+|graphics?|\w*grafik\w*|icons?|logos?",
    r"maps?|tiles|videos?|audio|music|musi[kq]\w*|songs?|sounds?|fonts?|theme|templates?|design\w*",
    r"code|software|scripts?|plugins?|emojis?|data|dataset|screenshots?|cover|figure|thumbnail|artwork",
    r"\w*bild(?:er|es|ern|quelle|nachweis\w*|rechte|lizenz)?\d?|abb(?:ildung\w*)?|karten?|kartendaten",
    r"carte|imag[ei][mn]\w{0,2}|immagin[ei]|mapa|afbeelding\w*|beeld|zdj\w+|fot|obráz\w+|kuva|görsel",
    r"фото\w*|изображени\w+|иллюстраци\w+|карт[аы]|φωτο\w*|εικόνα|صورة|الصورة",
    unspaced="图片|圖片|照片|图像|题图|写真|画像|사진|이미지|ภาพ",
)
CREDIT = _words(
    r"flickr|wikimedia commons|via wiki\w+|pixabay|unsplash|pexels|openstreetmap|freesound|flaticon",
    r"courtesy|credits?|(?<!open )source|quelle|fuente|fonte|źródło",
    unspaced=r'["”»] (?:by|von|par|por) ',
)
BORROWED = _words(
    r"(?:uses|incorporates|includes|contains) (?:\w+ )?(?:material|text)|(?:adapted|derived) from",
)
UNDER = _words(
    r"under|unter|sous|selon|bajo|sob|sotto|onder|pod|con licen\w+|com uma licen\w+|na licencji",
    r"amb llicència|lisen\w+|lisans\w*|по лицензии|под лицензией|условиях|умовах|άδεια|برخصة|بموجب",
    unspaced="采用|採用|遵循|基于|依据|授權|授权|の下|に基づ|에 따라|ภายใต้",
)
GRANT = _words(
    r"\w*li[cz]en[csz]\w*|under|unter|sous|bajo|sob|sotto|onder|lisen\w+|lisans\w*|available",
    r"(?:some|certain) rights|rechte vorbehalten|лицензи\w+|ліцензі\w+|условиях|άδεια|رخصة|برخصة",
    unspaced="许可|协议|授權|授权|ライセンス|라이선스|สัญญาอนุญาต",
)
LABEL = r"li[cz]en[csz]\w{0,3}|лицензия"
EXCEPT = _words(
    r"except|excluding|excl|but not|außer|ausgenommen|ausnahme|sauf|excepto|salvo|кроме"
)
# What stands between two items of a list, and between a thing and its place ("photos in this
# text").
AND = r"(?: ?, \w+){0,3} ?(?:[,/&(和及与]|\b(?:and|und|et|y|e|en|i|и|including|sowie)\b) ?(?:\w+ )?"
OF = r"^ (?:\w+ ){0,2}(?:in|of|for|on|im|zum|des|dans|de|en)\b(?: \w+)? $|^ ?$"
