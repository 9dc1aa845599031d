{{ chains(
    ref('int_early_clusters'), ref('int_early_links'), ref('language_recipes'), source('workspace', 'document_words')
) }}
