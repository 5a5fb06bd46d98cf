"""Citations as a reference manager reads them: RIS and BibTeX."""
