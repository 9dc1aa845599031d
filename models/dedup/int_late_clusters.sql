{{ all_clusters(
    ref('int_late_links'), ref('int_documents_screened'), ref('language_recipes'), source('workspace', 'signals')
) }}
