{{ chains(
    ref('int_late_clusters'), ref('int_late_links'), ref('language_recipes'), source('workspace', 'document_words')
) }}
