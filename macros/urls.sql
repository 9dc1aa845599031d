{# Lower case, without user, port or a leading www. A crawler's `urn:text:` may stand before the URL. #}
{% macro url_host(url) -%}
    nullif(rtrim(lower(regexp_extract(
        {{ url }}, '(?i)^[\s<]*(?:(?:urn:\w+:)?[a-z][a-z0-9+.-]*://|//)?(?:[^/?#]*@)?(?:www\.)?([^/?#:>]*)', 1
    )), '. '), '')
{%- endmacro %}

{# For a.b.org, the list of org, b.org and a.b.org. #}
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

{# A text whose percent escapes are not UTF-8 stays as it is. #}
{% macro url_decoded(text) -%}
    coalesce(try(url_decode({{ text }})), {{ text }})
{%- endmacro %}

{# The host without a label that marks a mirror or a mobile version, such as www2, m or amp. #}
{% macro site_of(url) -%}
    regexp_replace({{ url_host(url) }}, '(?:^(?:www\d+|m|mobile|amp)\.|(\.)m\.)([^.]+\.)', '\1\2')
{%- endmacro %}

{# The one normal form of an address: two URLs are the same page if this is equal.

   https://m.a.org/caf%C3%A9/index.html?utm_source=x&b=2&a=1#top is a.org/café?a=1&b=2. A fragment counts only
   as the route of a one-page app, such as #!/post/5. A path's case counts, since short links differ in no more. #}
{% macro page_address(url) -%}
    list_transform(
        [regexp_extract(
            rtrim({{ url }}, '> '), '^(?:(?:[^/?#]*:)?//)?[^/?#]*([^?#]*)([^#]*)(?:#[!/]+(.*))?', ['path', 'query', 'route']
        )],
        lambda parts: {{ site_of(url) }} || nfc_normalize(
            {{ url_decoded(page_path("parts['path']")) }}
            || {{ url_decoded(page_query("parts['path']", "parts['query']")) }}
            || coalesce('#' || nullif(rtrim({{ url_decoded("parts['route']") }}, '/'), ''), '')
        )
    )[1]
{%- endmacro %}

{# The path without a session id, a name such as index.html, a page's extension, or doubled and trailing slashes. #}
{% macro page_path(path) -%}
    rtrim(regexp_replace(regexp_replace(
        regexp_replace({{ path }}, '(?i);\w*sess\w*id=[^/]*', ''),
        '(?i)/+(?:(?:index|default)\.(?:s?html?|php|aspx?)(?:/+|$))?', '/', 'g'
    ), '(?i)\.(?:s?html?|php|aspx?)$', ''), '/')
{%- endmacro %}

{# The query's parameters, sorted, without those that track a visit or pick a view or a revision of the page.
   In index.php?oldid=5 the revision is all that names the page, so there it stays. #}
{% macro page_query(path, query) -%}
    {%- set tracking = '(?:utm|mtm|pk|mc)_\\w+=.*|(?:fb|g|d|ms|y|tt|tw)clid=.*|(?:[gw]braid|igshid|_ga|_gl|replytocom)=.*'
        ~ '|(?:php|j)sess(?:ion)?id=.*|(?:\\w*sess\\w*id|sid)=[\\w.-]{16,}|(?:print|printable|amp)(?:=(?:1|true|yes)?)?' %}
    {%- set revision = '(?:oldid|diff|rev|revision|version)=(?:[\\d.]+|prev|next|cur)' %}
    coalesce('?' || nullif(array_to_string(list_sort(list_filter(
        regexp_extract_all(replace({{ query }}, '+', ' '), '[^?&]+'),
        lambda parameter: not regexp_full_match(parameter, '(?i){{ tracking }}') and not (
            regexp_full_match(parameter, '(?i){{ revision }}')
            and not regexp_full_match({{ path }} || {{ query }}, '(?i)(?:/?|.*\.php)(?:[?&]{{ revision }})+')
        )
    )), '&'), ''), '')
{%- endmacro %}

{# A record's id as people name it: without the <urn:uuid:...> that a WARC file puts around it. #}
{% macro bare_id(id) -%}
    regexp_replace({{ id }}, '(?i)^<?(?:urn:uuid:)?|>$', '', 'g')
{%- endmacro %}

{# Identifies a record whatever text is extracted from it and, if it has its own id and URL, whichever file it is in.
   Labels and takedowns store this, so it is part of the workspace format. #}
{% macro record_hash() -%}
    md5_number_lower(if(url is null or id = doc_key::varchar, doc_key::varchar, concat_ws(' ', id, url, epoch_us(date))))
{%- endmacro %}
