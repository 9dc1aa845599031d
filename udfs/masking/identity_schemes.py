"""The personal numbers whose checksum python-stdnum knows, and the words that name them.

Where companies have numbers of the same scheme, the shape admits only a person's. A scheme in
which the two look alike, such as Croatia's OIB or Poland's NIP, is left out.
"""

from typing import NamedTuple


class Scheme(NamedTuple):
    module: str
    shape: str
    """A pattern for the number, in capitals and without separators."""
    words: str
    """In the syntax of `words.py`. One with capitals must have them, being a common word without."""
    anywhere: str = ""
    """Words of unspaced scripts, which match inside other words too."""


_ID = "ID id_number id_no identity_number identity_no identity_card national_id"
_SOCIAL = "social_security sécurité_sociale sozialversicherungs* sv-nummer"
_PERSONAL = "personal_code personal_number personal_identity personal_identification"
_FINNISH = "hetu sotu henkilötunnu* sosiaaliturvatunnu* personbeteckning"
_CEDULA = "cédula cedula"

SCHEMES = [
    Scheme("ar.cuit", r"2[0347]\d{9}", "cuil CUIT"),
    Scheme("at.vnr", r"\d{10}", "svnr vsnr sv-nr sv-nummer sozialversicherungs* versicherungsnummer"),
    Scheme("au.tfn", r"\d{8,9}", "TFN tax_file_number"),
    Scheme("az.voen", r"\d{9}2", "vöen"),
    Scheme("be.eid", r"\d{12}", "eID identiteitskaart* carte_d'identité carte_d’identité"),
    Scheme("be.ssn", r"\d{11}", "niss insz RRN rijksregister* registre_national numéro_national bisnummer"),
    Scheme("bg.egn", r"\d{10}", "егн egn единен_граждански"),
    Scheme("bg.pnf", r"\d{10}", "лнч"),
    Scheme("br.cpf", r"\d{11}", "cpf cpfs c.p.f cadastro_de_pessoa*"),
    Scheme("by.unp", r"[A-Z]{2}\d{7}", "унп UNP"),
    Scheme("ca.bc_phn", r"9\d{9}", "PHN personal_health_number"),
    Scheme("ca.sin", r"\d{9}", "SIN NAS social_insurance assurance_sociale"),
    Scheme("ch.ssn", r"756\d{10}", f"ahv ahvn avs {_SOCIAL}"),
    Scheme("cl.rut", r"[1-4]?\d{7}[\dK]", f"RUT Rut RUN r.u.t r.u.n {_CEDULA}"),
    Scheme("cn.ric", r"\d{17}[\dX]", f"{_ID} resident_identity", "身份证 身份證 身分證 身份号码 证件号"),
    Scheme("cz.rc", r"\d{10}", "rč r.č r._č rodné_čísl* rodného_čísl* rodným_čísl* birth_number"),
    Scheme("de.idnr", r"\d{11}", "idnr id-nr steuer-id steuerid identifikationsnummer steueridentifikations*"),
    Scheme("do.cedula", r"\d{11}", _CEDULA),
    Scheme("ec.ci", r"\d{10}", f"{_CEDULA} C.I"),
    Scheme("ec.ruc", r"\d\d[0-5]\d{10}", "ruc"),
    Scheme("ee.ik", r"\d{11}", f"isikukood* личный_код {_PERSONAL}"),
    Scheme("es.dni", r"\d{8}[A-Z]", "dni d.n.i nif n.i.f documento_nacional_de_identidad"),
    Scheme("es.nie", r"[XYZ]\d{7}[A-Z]", "NIE n.i.e dni nif identidad_de_extranjero"),
    Scheme("es.nif", r"[KLM]\d{7}[A-Z]", "nif n.i.f"),
    Scheme("fi.hetu", r"\d{6}[A-FU-Y]?\d{3}[\dA-Y]", f"{_FINNISH} {_PERSONAL}"),
    Scheme("fr.nif", r"[0-3]\d{12}", "nif SPI numéro_fiscal"),
    Scheme("fr.nir", r"\d{6}[\dAB]\d{8}", f"nir insee sécu carte_vitale {_SOCIAL}"),
    Scheme("gb.nhs", r"\d{10}", "nhs_number nhs_no nhs:"),
    Scheme("gb.upn", r"[A-Z]\d{11}[\dA-Z]", "UPN unique_pupil_number"),
    Scheme("gh.tin", r"P00\d{7}[\dX]", "TIN"),
    Scheme("gr.amka", r"\d{11}", "amka αμκα α.μ.κ.α"),
    Scheme("ie.pps", r"\d{7}[A-W][A-Z]?", "pps ppsn personal_public_service"),
    Scheme("il.idnr", r"[0-46-9]\d{7,8}", "teudat_zehut mispar_zehut israeli_id", 'ת.ז ת"ז ת״ז זהות'),
    Scheme("in_.aadhaar", r"\d{12}", "aadhaar aadhar adhaar adhar UID uidai", "आधार আধার ஆதார் ఆధార్ ಆಧಾರ್ ആധാർ આધાર ਆਧਾਰ"),
    Scheme("in_.epic", r"[A-Z]{3}\d{7}", "EPIC voter_id voter_card", "मतदाता"),
    Scheme("in_.vid", r"\d{16}", "VID virtual_id"),
    Scheme("is_.kennitala", r"[0-3]\d{9}", "kennital* kennitöl* kt"),
    Scheme("it.codicefiscale", r"[A-Z]{6}\w{10}", "codice_fiscale cod._fisc* cod.fisc* c.f CF fiscal_code tax_code"),
    Scheme("jp.in_", r"\d{12}", "my_number individual_number", "個人番号 マイナンバー"),
    Scheme("kr.rrn", r"\d{13}", "RRN resident_registration", "주민등록 주민번호 주민_등록 외국인등록"),
    Scheme("lt.asmens", r"\d{11}", f"asmens_kod* a.k a._k {_PERSONAL}"),
    Scheme("lv.pvn", r"[0-3]\d{10}", f"personas_kod* p.k {_PERSONAL}"),
    Scheme("mu.nid", r"[A-Z]\d{12}[\dA-Z]", f"NID NIC {_ID}"),
    Scheme("mx.curp", r"[A-Z]{4}\d{6}[A-Z]{6}\w\d", "curp registro_de_población"),
    Scheme("mx.rfc", r"[A-Z]{4}\d{6}\w{3}", "rfc r.f.c"),
    Scheme("mz.nuit", r"1\d{8}", "NUIT"),
    Scheme("nl.bsn", r"\d{8,9}", "bsn burgerservicenummer burger_service_nummer sofinummer sofi-nummer"),
    Scheme("nl.onderwijsnummer", r"10\d{7}", "onderwijsnummer"),
    Scheme("no.fodselsnummer", r"\d{11}", "fødselsn* fodselsn* fnr f.nr personnum* personnr d-nummer"),
    Scheme("pe.cui", r"\d{8}[\dA-K]", "dni d.n.i CUI"),
    Scheme("pe.ruc", r"10\d{9}", "ruc"),
    Scheme("pl.pesel", r"\d{11}", "pesel*"),
    Scheme("pt.cc", r"\d{9}[A-Z]{2}\d", "CC cartão_de_cidadão cartão_do_cidadão"),
    Scheme("pt.nif", r"(?:[123]\d|45)\d{7}", "nif n.i.f contribuinte identificação_fiscal"),
    Scheme("py.ruc", r"[1-7]\d{7}", "ruc"),
    Scheme("ro.cnp", r"\d{13}", "cnp c.n.p cod_numeric_personal codul_numeric_personal"),
    Scheme("ru.inn", r"\d{12}", "инн INN номер_налогоплательщика"),
    Scheme("se.personnummer", r"\d{10}|\d{12}", f"personnum* personnr pers.nr pnr samordningsnum* {_PERSONAL}"),
    Scheme("si.emso", r"\d{13}", "emšo emso jmbg јмбг ембг matični_broj матични_број"),
    Scheme("th.pin", r"[1-8]\d{12}", f"{_ID} thai_id", "บัตรประชาชน ประจำตัวประชาชน เลขประจำตัว เลขบัตร"),
    Scheme("tr.tckimlik", r"\d{11}", "kimlik KİMLİK kimliği tckn TC t.c"),
    Scheme("ua.rntrc", r"\d{10}", "рнокпп іпн ідентифікаційний_код ідентифікаційний_номер"),
    Scheme("ve.rif", r"[VE]\d{9}", "rif r.i.f"),
    Scheme("za.idnr", r"\d{13}", f"{_ID} identity_document id-nommer identiteitsnommer"),
    Scheme("za.tin", r"[0-3]\d{9}", "tax_reference income_tax_number"),
]  # fmt: skip
