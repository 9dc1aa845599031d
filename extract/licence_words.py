"""The words of licence notices in many languages, as patterns for text in lower case."""


def _any(*lines: str) -> str:
    """A space in a line stands for a space, a hyphen or neither."""
    return "|".join(lines).replace(" ", "[ -]?")


CREATIVE_COMMONS = _any(
    "creative commons?|クリエイティブ・? コモンズ|知识共享|知識共享|创作共用|創用 cc|크리에이티브 커먼즈",
    "криэйтив коммонс|المشاع الإبداعي|ครีเอทีฟคอมมอนส์",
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
