-- The body of the macro `shortened(text, most)`.
select if(length(text) > most, left(text, most) || '…', text) as shown
