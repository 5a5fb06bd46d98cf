"""The scanner of XML, against ElementTree."""

import io
from unittest.mock import patch
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils import column_index_from_string

from fieldcut.formats.excel import elements

ASIDES = ["<!-- <t r='Z9'> -->", "<!--->-->", "<![CDATA[</t>]>]]>", "<?a <t> ?>"]
texts = st.lists(st.sampled_from(["a", "é😀", " ", "\r\n", ">", "/", '="', "&amp;", "&#13;", *ASIDES])).map("".join)
attributes = st.sampled_from(["", ' r="AB12"', "\n r = 'C3' ", ' a="/>" r="D4"', ' x:r="E5" xmlns:r="F6"'])


@st.composite
def items(draw):
    name, own = draw(st.sampled_from(["t", "x:t"])), draw(attributes)
    return f"<{name}{own}/>" if draw(st.booleans()) else f"<{name}{own}>{draw(texts)}</{name} >"


@given(st.lists(items() | texts), st.integers(100, 200), st.sampled_from(["utf-8", "utf-16"]))
def test_texts_and_attributes_are_those_of_elementtree_however_the_blocks_fall(pieces, size, encoding):
    body = f'<all xmlns:x="x">{"".join(pieces)}<other><t>deeper</t></other></all>'
    xml, found = f'<?xml version="1.0" encoding="{encoding}"?>{body}'.encode(encoding), []
    with patch.object(elements, "BLOCK_BYTES", size):
        blocks = list(elements.blocks(io.BytesIO(xml), "t", 1))
    for block in blocks:
        own = block.named("t", 1)
        found += zip(
            block.texts(own).to_pylist(), block.attribute("r", own)[["letters", "number"]].tolist(), strict=True
        )

    def place(reference):
        return (column_index_from_string(reference.rstrip("1234")), int(reference.lstrip("ABCD")))

    expected = fromstring(xml).findall("{*}t")
    assert found == [(each.text or "", place(each.get("r")) if each.get("r") else (0, 0)) for each in expected]
    assert b"".join(block.xml for block in blocks).endswith(body.encode())


@pytest.mark.parametrize("encoding", ["windows-1252", "iso-8859-1"])
def test_a_part_in_another_encoding_is_read(encoding):
    xml = f"<?xml version='1.0' encoding='{encoding}'?><all><t>café</t></all>".encode(encoding)
    block = next(elements.blocks(io.BytesIO(xml), "t", 1))
    assert block.texts(block.named("t")).to_pylist() == ["café"]
