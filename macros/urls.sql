{# Lower case, without user, port or a leading www. #}
{% macro url_host(url) -%}
    nullif(rtrim(lower(regexp_extract(
        {{ url }}, '(?i)^(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/?#@]*@)?(?:www\.)?([^/?#:]*)', 1
    )), '.'), '')
{%- endmacro %}

{# a.b.org, b.org and org. #}
{% macro host_and_parents(host) -%}
    list_transform(
        range(1, least(len(string_split({{ host }}, '.')), 128) + 1),
        lambda labels: array_to_string(string_split({{ host }}, '.')[-labels:], '.')
    )
{%- endmacro %}

{# The runs of letters in a URL, in lower case. #}
{% macro url_words(url) -%}
    regexp_extract_all(regexp_replace(lower({{ url }}), '%[0-9a-f]{2}', ' ', 'g'), '\pL+')
{%- endmacro %}

{# A URL's path and query, less what only tracks a visit or picks a revision or view of the page. #}
{% macro page_address(url) -%}
    regexp_extract_all(regexp_replace(
        regexp_extract({{ url }}, '^(?:[^/]*//)?[^/?#]*([^#]*)', 1),
        '(?i)[?&](utm_\w+|\w*clid|oldid|diff|rev|revision|version|print|\w*sess\w*id|replytocom)=[^&]*', '', 'g'
    ), '[^/?&]+')
{%- endmacro %}

{# An id or URL as people name it: without a scheme, a fragment or a record id's brackets. #}
{% macro bare_name(name) -%}
    regexp_replace({{ name }}, '(?i)^<?(?:https?://(?:www\.)?|www\.|urn:uuid:)?|/?(?:#.*)?>?$', '', 'g')
{%- endmacro %}
