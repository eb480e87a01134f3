# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for bash. The names come from the program itself.

# _fieldtrace_offer KEPT PART WORDS: the WORDS that begin with PART, each after KEPT.
_fieldtrace_offer()
{
	local word

	for word in $3; do
		[[ $word != "$2"* ]] || COMPREPLY+=("$1$word")
	done
}

# _fieldtrace_filter PROGRAM TEXT: a value's name after an operator, and else a key.
_fieldtrace_filter()
{
	local part=${2##*[^[:alnum:]_-]}
	local kept=${2%"$part"} comparison='([[:alnum:]_]+) *([=!<>]=|[<>&~=]) *$'

	if [[ $kept =~ $comparison ]]; then
		_fieldtrace_offer "$kept" "$part" "$("$1" list values "${BASH_REMATCH[1]}" 2>/dev/null)"
	else
		_fieldtrace_offer "$kept" "$part" "$("$1" list keys)"
	fi
}

_fieldtrace()
{
	local program=${1/#\~/$HOME} command=${COMP_WORDS[1]}
	local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}

	# bash splits --option=value into three words.
	if [[ $word == = ]]; then
		word=
	elif [[ $option == = ]]; then
		option=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	word=${word#[\'\"]}
	local last=${word##*,}

	COMPREPLY=()
	case $COMP_CWORD:$command:$option:$word in
	1:*) _fieldtrace_offer "" "$word" "record watch report summary export view plot list doctor --help --version" ;;
	*:-e:* | *:--event:* | 3:list:keys:*)
		_fieldtrace_offer "${word%"$last"}" "$last" "$("$program" list events)"
		;;
	*:report:-c:* | *:--columns:* | 3:list:values:*)
		_fieldtrace_offer "${word%"$last"}" "$last" "$("$program" list keys)"
		;;
	*:-f:* | *:--filter:*)
		compopt -o nospace
		_fieldtrace_filter "$program" "$word"
		;;
	*:report:-F:* | *:report:--format:*) _fieldtrace_offer "" "$word" "text json csv" ;;
	*:export:-F:* | *:export:--format:*) _fieldtrace_offer "" "$word" "pcapng perfetto" ;;
	*:watch:-F:* | *:watch:--format:*) _fieldtrace_offer "" "$word" "screen text json" ;;
	*:-F:* | *:--format:*) _fieldtrace_offer "" "$word" "text json" ;;
	*:--dev:*)
		_fieldtrace_offer "${word%"$last"}" "$last" \
			"$(find /sys/class/{infiniband,net} -mindepth 1 -printf '%f ' 2>/dev/null)"
		;;
	2:list:*:[^-]* | 2:list:*:) _fieldtrace_offer "" "$word" "events keys values" ;;
	*)
		[[ $word == -* ]] || return 0
		_fieldtrace_offer "" "$word" "--help $("$program" "$command" --help 2>/dev/null |
			sed -n '/--help/!s/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')"
		;;
	esac
}

complete -o default -F _fieldtrace fieldtrace
