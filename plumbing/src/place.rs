//! Refusing a JSONPath whose matches would outgrow the body that it is asked of, or would be wrong.

/// Each choice of a union repeats all the work that follows it.
const MOST_WAYS: usize = 64;
const MOST_DESCENTS: usize = 2;

/// Says which limit `place` is over, if any.
pub fn check_place_cost(place: &str) -> Result<(), String> {
    let place = without_strings(place);
    let (mut open, mut ways) = (Vec::new(), 1usize);
    for sign in place.chars() {
        match (sign, open.last_mut()) {
            ('[' | '(', _) => open.push((sign, 1)),
            (',', Some(('[', choices))) => *choices += 1,
            (']' | ')', _) => ways = ways.saturating_mul(open.pop().map_or(1, |(_, choices)| choices)),
            _ => {}
        }
    }
    if ways > MOST_WAYS {
        return Err(format!("the choices of a place's unions multiply to at most {MOST_WAYS}"));
    }
    if place.matches("..").count() > MOST_DESCENTS {
        return Err(format!("a place has `..` at most {MOST_DESCENTS} times"));
    }
    // Such a path is followed anew for each value that its filter tries.
    if searches_from_root(&place).any(|path| searches_from_root(&path).next().is_some()) {
        return Err("a filter's search from `$` holds no other search from `$`".to_owned());
    }
    if filters_the_current_value(&place) {
        return Err(
            "within a filter, another filter follows a name or `[*]`, as in `@.parts[?…]`, and never `@` itself"
                .to_owned(),
        );
    }
    Ok(())
}

/// `jsonpath-rust` tries the inner filter of `[?@[?…]]` on `@` itself, and not on its children. A place that starts
/// with `@` is run from the root, which is sound.
fn filters_the_current_value(place: &str) -> bool {
    let place = place.replace(char::is_whitespace, "");
    place.match_indices('@').filter(|(at, _)| *at > 0).any(|(at, _)| {
        let step = place.split_at(at + 1).1.trim_start_matches("..");
        step.strip_prefix('[').and_then(|step| step.split(']').next()).is_some_and(|choices| choices.contains('?'))
    })
}

/// The paths within `place` that start at the root again, and may match more than one value.
fn searches_from_root(place: &str) -> impl Iterator<Item = String> {
    let paths = place.match_indices('$').filter(|(at, _)| *at > 0).map(|(at, _)| {
        let mut depth = 0;
        String::from_iter(place.split_at(at).1.chars().take_while(|sign| {
            depth += i32::from(*sign == '[') - i32::from(*sign == ']');
            depth > 0 || (depth == 0 && !"=!<>&|),".contains(*sign))
        }))
    });
    paths.filter(|path| path.contains(['*', '?', ':']) || path.contains(".."))
}

fn without_strings(place: &str) -> String {
    let (mut quote, mut is_escaped) = (None, false);
    let is_outside = |sign: &char| {
        match quote {
            None if matches!(sign, '\'' | '"') => quote = Some(*sign),
            Some(open) if open == *sign && !is_escaped => quote = None,
            _ => {}
        }
        is_escaped = *sign == '\\' && !is_escaped;
        quote.is_none()
    };
    place.chars().filter(is_outside).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_directly_on_the_current_value_is_refused() {
        for wrong in
            ["$.e[?@[?@.t=='x']]", "$.e[?!@ [ ?@.t]]", "$[?count(@[0,?@.t])>1]", "$[?@..[?@.t]]", "@.e[?@[?@]]"]
        {
            assert!(check_place_cost(wrong).unwrap_err().contains("never `@` itself"), "{wrong}");
        }
        for sound in ["@[?@.t=='x']", "$.e[?@.a[?@.t]]", "$[?@[*][?@.t]]", "$[?@['a?'][?@.t]]", "$[?@.t=='@[?']"] {
            assert_eq!(check_place_cost(sound), Ok(()), "{sound}");
        }
    }

    #[test]
    fn only_places_that_multiply_their_matches_are_refused() {
        for cheap in [
            "$.a[*].b[*].c[*].d[*]",
            "$..a..b",
            "$['a','b'][0,1,2]",
            "$[?@.a == '$..*,,,,,,,,\\'......'].b",
            "$.a[?count($.a[?@.id == $.ids[0]]) > count($.b[*])]",
            "$[?match(@.a, 'x') && match(@.b, 'y')]",
        ] {
            assert_eq!(check_place_cost(cheap), Ok(()), "{cheap}");
        }
        let twice_over = format!("${}", "[0,0]".repeat(7));
        for costly in [&twice_over, "$..*..*..*", "$[?@[*,*,*][*,*,*][*,*,*][*,*,*]]", "$[?$[?$[*]]]"] {
            assert!(check_place_cost(costly).is_err(), "{costly}");
        }
    }
}
