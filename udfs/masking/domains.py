"""The top-level domains that most e-mail addresses have."""

COMMONEST = frozenset(["com", "edu", "gov", "net", "org"])

_COUNTRIES = """
    ac ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bm bn bo br bs bt
    bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg er
    es et eu fi fj fk fm fo fr ga gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht
    hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr
    ls lt lu lv ly ma mc md me mg mh mk ml mm mn mo mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng
    ni nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd
    se sg sh si sk sl sm sn so sr ss st su sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw
    tz ua ug uk us uy uz va vc ve vg vi vn vu wf ws ye yt yu za zm zw рф бг бел мкд мон срб укр қаз
    ελ ευ москва онлайн орг рус сайт
"""
# Those that are also common attributes in code, such as data, dot, run and target, are left out.
_GENERIC = """
    academy accountant accountants aero africa agency alsace amsterdam app archi art asia associates
    attorney bank bar bayern beer berlin bike bio biz blog boutique brussels business buzz bzh cafe
    camp capital care careers casa cat center charity church city clinic cloud club coach codes
    coffee college community company computer construction consulting cool coop corsica cymru dental
    design dev digital earth eco education email energy engineer engineering enterprises estate eus
    events example expert family farm fashion film finance financial fit fitness foundation frl fun
    fund gal gallery games garden global gmbh gold golf green group guide guru hamburg health
    healthcare holdings house icu immo inc industries info ink institute insurance int international
    invalid irish istanbul jobs kitchen kiwi koeln land law lawyer legal life link live llc local
    lol london love ltd madrid management marketing media mil mobi moe moscow museum music name
    network news ngo ninja nrw nyc one online organic ovh page paris partners photo photography
    photos pizza plus press pro productions properties pub quebec radio realestate realtor realty
    rentals restaurant rocks ruhr school science scot services shop site social software solar
    solutions space sport store studio support swiss sydney systems tax team tech technology tel
    test tirol today tokyo tools top tours trade training travel university vegas ventures vet
    video vip vlaanderen wales website wedding wien wiki wine work works world wtf xyz yoga zone
"""
KNOWN = COMMONEST | frozenset(f"{_COUNTRIES} {_GENERIC}".split())
