{{ clusters(ref('int_late_links'), ref('int_documents_screened')) }}
