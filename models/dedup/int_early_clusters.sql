{{ clusters(ref('int_early_links'), ref('int_documents_screened')) }}
