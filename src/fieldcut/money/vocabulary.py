"""The words that the generator draws on in one language, nearly all from Babel."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from babel import Locale

from fieldcut.money.cldr import countries, head_of, names_of, spellings, written_symbols
from fieldcut.values.lexicon import form_of, listed

_COMMON_NAMES = {
    "en": "dollars,dollars,dollars,dollar,bucks,bucks,euros,euro,pounds,quid,yen,yuan,rupees,pesos,"
    "US dollars,francs,won",
    "de": "Euro,Euro,Euro,Dollar,Dollar,US-Dollar,Franken,Pfund,Yen,Mark,Yuan,Kronen",
    "fr": "euros,euros,euro,dollars,dollars,dollar,francs,livres,yens,yuans,dollars américains",
    "es": "euros,euros,euro,dólares,dólares,dolares,dólar,pesos,libras,yenes,francos",
}
_MINOR = {
    "en": "cents,cents,cents,cent,pence,pence,penny,paise,sen,kobo,euro cents,US cents,fils",
    "de": "Cent,Cent,Cents,Pfennig,Rappen,Pence",
    "fr": "centimes,centimes,cents,cent,centime,pence",
    "es": "céntimos,centavos,centavos,centimos,centavo,peniques",
}
_SCALES = {
    "en": "million,million,million,million,billion,billion,billion,trillion,thousand,lakh,crore,crores,lakhs,mn,bn,mln",
    "de": "Millionen,Millionen,Million,Milliarden,Milliarde,Mio.,Mrd.,Mio,Mia.,Tsd.,Tausend,Billionen",
    "fr": "millions,millions,million,milliards,milliard,mille",
    "es": "millones,millones,millones,millón,mil millones,mil,billones",
}


@dataclass(frozen=True)
class Vocabulary:
    """Lists to choose from. A word that is listed twice is twice as likely."""

    common_names: list[str]
    nouns: list[str]  # "baht", "ringgit"
    full_names: list[str]  # "Thai baht"
    nationalities: list[str]  # "Thai"
    minor: list[str]
    scales: list[str]
    months: list[str]
    places: list[str]
    cities: list[str]
    measures: list[str]  # Patterns such as "{0} kg"


@cache
def vocabulary(language: str) -> Vocabulary:
    """The vocabulary of one of the four languages."""
    locale = Locale.parse(language)
    names = [name for code in (*countries(), "DEM", "FRF", "ESP", "ITL", "FIM") for name in names_of(code, language)]
    nouns = sorted({head if language == "de" else head.lower() for name in names if (head := head_of(name, language))})
    patterns = (
        pattern
        for unit, lengths in locale._data["unit_patterns"].items()  # Babel has no public list of units.
        for counts in lengths.values()
        for pattern in counts.values()
        if unit != "mass-pound" and isinstance(pattern, str)
    )
    return Vocabulary(
        common_names=_COMMON_NAMES[language].split(","),
        nouns=nouns + (["roubles", "kroner", "renminbi", "sterling", "reais", "soums"] if language == "en" else []),
        full_names=names,
        nationalities=sorted({name.rpartition(" ")[0] for name in names} - {""}),
        minor=_MINOR[language].split(","),
        scales=_SCALES[language].split(","),
        months=[name for width in ("wide", "abbreviated") for name in locale.months["format"][width].values()],
        places=sorted(locale.territories.values()),
        cities=sorted(str(zone).rpartition("/")[2].replace("_", " ") for zone in Locale("de").time_zones),
        measures=sorted({pattern for pattern in patterns if pattern.startswith("{0}")}),
    )


@cache
def symbols(weak: bool) -> list[str]:
    """The symbols and codes that are, or are not, also everyday words and letters."""
    typed = [symbol for written in spellings()["symbols"].values() for symbol in written.split()]
    known = sorted({symbol for code, symbol in written_symbols() if code in countries()} | set(countries()))
    everyday = set(listed()["weak"])
    return [symbol for symbol in known + 2 * typed if form_of(symbol) and (form_of(symbol) in everyday) == weak]
