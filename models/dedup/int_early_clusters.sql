{{ all_clusters(
    ref('int_early_links'), ref('int_documents_screened'), ref('language_recipes'), source('workspace', 'signals')
) }}
