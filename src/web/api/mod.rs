//! What the page asks for, as JSON. These routes are private to the page, and change with it.

mod code;
mod receipts;
mod search;

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, Query, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Site;
use crate::Error;

pub(super) fn routes() -> axum::Router<Arc<Site>> {
    code::routes().merge(search::routes()).merge(receipts::routes())
}

type Shared = State<Arc<Site>>;
type Reply = Result<Response, Refusal>;

struct Refusal(StatusCode, String);

impl Refusal {
    fn malformed() -> Refusal {
        let message = "This address is malformed: a part of it is missing or not valid. Check the link, or start over.";
        Refusal(StatusCode::BAD_REQUEST, message.to_owned())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let is_usage = matches!(error, Error::Usage(_));
        Refusal(if is_usage { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR }, error.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

fn reply(data: impl Serialize) -> Reply {
    Ok(Json(data).into_response())
}

/// The arguments in a request's address.
struct Arguments<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Arguments<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(arguments)) => Ok(Arguments(arguments)),
            Err(_) => Err(Refusal::malformed()),
        }
    }
}
