select language, step, removed from steps
where removed > 0
order by removed desc, step_order asc
