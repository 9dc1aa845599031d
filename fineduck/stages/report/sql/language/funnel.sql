select language, stage, documents, words from funnel
order by stage_order
