{# The share of the sketches' 256 bins that agree, corrected for chance: unrelated bins agree once in 127 times. #}
{% macro sketch_similarity(one, other) -%}
    round(greatest(1 - hamming({{ one }}, {{ other }}) / 256 * 127 / 126, 0), 3)
{%- endmacro %}


{# The share of two texts' 5-grams, taken together, that both have. #}
{% macro shared_share(one, other) -%}
    (2 - 2 / (1 + {{ sketch_similarity(one, other) }}))
{%- endmacro %}


{# A document's sketch and size after the repairs and before them, from its row of `signals`. #}
{% macro both_sketches(signals) -%}
    {{ signals }}.uncut is not null as is_cut,
    {{ signals }}.sketch,
    coalesce({{ signals }}.edited_words, {{ signals }}.words) as words,
    coalesce({{ signals }}.uncut.sketch, {{ signals }}.sketch) as uncut_sketch,
    {{ signals }}.words as uncut_words
{%- endmacro %}


{# Whether the repairs have cut either document, and `other` had this share of what is left of `own`. Only then does
   their likeness before the repairs count, or short articles would be alike for their site's header and footer.
   Sketches cannot tell this of a text that is under a tenth of the other's size. #}
{% macro is_left_within(own, other, least_share) -%}
    (
        ({{ own }}.is_cut or {{ other }}.is_cut)
        and ({{ own }}.words + {{ other }}.uncut_words) / 2 * {{ shared_share(own ~ '.sketch', other ~ '.uncut_sketch') }}
        >= {{ least_share }} * greatest({{ own }}.words, 0.1 * {{ other }}.uncut_words)
    )
{%- endmacro %}


{# The share of two outlines' words that are the same and in the same order. #}
{% macro agreement(one, other) -%}
    (1 - levenshtein({{ one }}, {{ other }}) / greatest(strlen({{ one }}), strlen({{ other }})))
{%- endmacro %}


{# Whether two documents follow one template, in the `version` '' or 'uncut_'. The cheap tests come first.

   Texts that only share a block agree as much in their 5-grams as in their words, and so must agree in 85% of those.
   Half of that will do if the differences are spread throughout. #}
{% macro has_same_template(own, other, version) -%}
    {%- set one, two = own ~ '.' ~ version, other ~ '.' ~ version %}
    case
        when least(strlen({{ one }}outline), strlen({{ two }}outline)) < 45 then false
        when greatest({{ one }}words, {{ two }}words) > 1.5 * least({{ one }}words, {{ two }}words) then false
        {%- for third in range(3) %}
        when {{ agreement(third_of(one ~ 'outline', third), third_of(two ~ 'outline', third)) }} < 0.3 then false
        {%- endfor %}
        else
            2 * {{ agreement(one ~ 'outline', two ~ 'outline') }}
            >= 0.85 + {{ shared_share(one ~ 'sketch', two ~ 'sketch') }}
    end
{%- endmacro %}


{% macro third_of(outline, third) -%}
    substr({{ outline }}, {{ third }} * (strlen({{ outline }}) // 3) + 1, strlen({{ outline }}) // 3)
{%- endmacro %}
